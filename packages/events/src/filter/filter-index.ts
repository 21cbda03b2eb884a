import type { CloudEvent } from "../event/event.ts";
import { compileFilters, type Filter, requiredType, type TriggerFilters } from "./filters.ts";

interface Entry<Row> {
  readonly row: Row;
  readonly matches: Filter;
}

/** Compiled filters, keyed by the stored object, so that each version is compiled only once. */
const compiled = new WeakMap<TriggerFilters, Filter>();

/** Finds the rows whose filters match an event, and tests none that asks for another type. */
export class FilterIndex<Row extends { readonly filters: TriggerFilters }> {
  readonly #byType = new Map<string | undefined, Entry<Row>[]>();

  constructor(rows: readonly Row[]) {
    for (const row of rows) {
      const matches = compiled.get(row.filters) ?? compileFilters(row.filters);
      compiled.set(row.filters, matches);
      const type = requiredType(row.filters);
      const entries = this.#byType.get(type) ?? [];
      entries.push({ row, matches });
      this.#byType.set(type, entries);
    }
  }

  matching(event: CloudEvent): Row[] {
    const ofItsType = this.#byType.get(String(event.attributes.get("type"))) ?? [];
    const ofAnyType = this.#byType.get(undefined) ?? [];
    return [...ofItsType, ...ofAnyType]
      .filter(({ matches }) => matches(event))
      .map(({ row }) => row);
  }
}

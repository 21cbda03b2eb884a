import type { CloudEvent } from "../event/event.ts";
import { compileFilters, type Filter, requiredType, type TriggerFilters } from "./filters.ts";

interface Entry<Row> {
  readonly row: Row;
  readonly matches: Filter;
}

/** Finds the rows whose filters match an event, and tests none that asks for another type. */
export class FilterIndex<Row extends { readonly filters: TriggerFilters }> {
  readonly #byType = new Map<string | undefined, Entry<Row>[]>();

  constructor(rows: readonly Row[]) {
    for (const row of rows) {
      const matches = compileFilters(row.filters);
      const type = requiredType(row.filters);
      const entries = this.#byType.get(type) ?? [];
      entries.push({ row, matches });
      this.#byType.set(type, entries);
    }
  }

  /** The rows that match, and those for which a JSONata expression has yet to decide that. */
  matching(event: CloudEvent): Row[] {
    const ofItsType = this.#byType.get(String(event.attributes.get("type"))) ?? [];
    const ofAnyType = this.#byType.get(undefined) ?? [];
    return [...ofItsType, ...ofAnyType]
      .filter(({ matches }) => matches(event) !== false)
      .map(({ row }) => row);
  }
}

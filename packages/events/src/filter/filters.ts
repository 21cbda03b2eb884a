import type { CloudEvent } from "../event/event.ts";
import { compileCesql, describe } from "./cesql/cesql.ts";

type ValuesByAttribute = Readonly<Record<string, string>>;

/** One entry of `filters`. It holds exactly one dialect. */
export type FilterExpression = {
  readonly exact?: ValuesByAttribute;
  readonly prefix?: ValuesByAttribute;
  readonly suffix?: ValuesByAttribute;
  readonly all?: readonly FilterExpression[];
  readonly any?: readonly FilterExpression[];
  readonly not?: FilterExpression;
  readonly cesql?: string;
};

export interface TriggerFilters {
  readonly filter?: { readonly attributes?: ValuesByAttribute };
  readonly filters?: readonly FilterExpression[];
}

export type Filter = (event: CloudEvent) => boolean;
type Comparison = (actual: string, wanted: string) => boolean;

const equals: Comparison = (actual, wanted) => actual === wanted;
const equalsUnlessEmpty: Comparison = (actual, wanted) => wanted === "" || actual === wanted;
const startsWith: Comparison = (actual, wanted) => actual.startsWith(wanted);
const endsWith: Comparison = (actual, wanted) => actual.endsWith(wanted);

/** Compiles validated filters. It throws on an entry with no dialect, or on bad syntax. */
export function compileFilters({ filter, filters = [] }: TriggerFilters): Filter {
  if (filters.length > 0) return allOf(filters.map(compileExpression));
  return compareAttributes(filter?.attributes ?? {}, equalsUnlessEmpty);
}

/** The only event type that can match, if the filters require an exact one at their top level. */
export function requiredType({ filter, filters = [] }: TriggerFilters): string | undefined {
  if (filters.length === 0) return filter?.attributes?.type || undefined;
  return filters.map(({ exact }) => exact?.type).find((type) => type !== undefined);
}

function compileExpression(expression: FilterExpression): Filter {
  const { exact, prefix, suffix, all, any, not, cesql } = expression;
  if (exact !== undefined) return compareAttributes(exact, equals);
  if (prefix !== undefined) return compareAttributes(prefix, startsWith);
  if (suffix !== undefined) return compareAttributes(suffix, endsWith);
  if (all !== undefined) return allOf(all.map(compileExpression));
  if (any !== undefined) return anyOf(any.map(compileExpression));
  if (not !== undefined) return negated(compileExpression(not));
  if (cesql !== undefined) return satisfies(cesql);
  throw new Error("a filter must hold one of exact, prefix, suffix, all, any, not and cesql");
}

function allOf(filters: readonly Filter[]): Filter {
  return (event) => filters.every((matches) => matches(event));
}

function anyOf(filters: readonly Filter[]): Filter {
  return (event) => filters.some((matches) => matches(event));
}

function negated(matches: Filter): Filter {
  return (event) => !matches(event);
}

function satisfies(cesql: string): Filter {
  const compiled = compileCesql(cesql);
  if (compiled.kind === "refused") throw new Error(`invalid CESQL: ${describe(compiled.problem)}`);
  return (event) => {
    const { value, error } = compiled.evaluate(event.attributes);
    return value === true && error === undefined;
  };
}

function compareAttributes(values: ValuesByAttribute, holds: Comparison): Filter {
  return allOf(
    Object.entries(values).map(([name, wanted]) => (event) => {
      const actual = event.attributes.get(name) ?? derivedAttribute(event, name);
      return actual !== undefined && holds(String(actual), wanted);
    }),
  );
}

/** Names that Knative's filters understand although CloudEvents 1.0 has no such attributes. */
function derivedAttribute({ attributes }: CloudEvent, name: string): string | undefined {
  switch (name) {
    case "schemaurl":
      return attributes.get("dataschema")?.toString();
    case "datamediatype":
      return attributes.get("datacontenttype")?.toString().split(";", 1)[0]?.trim();
    default:
      return undefined;
  }
}

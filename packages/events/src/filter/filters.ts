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
  readonly jsonata?: string;
};

export interface TriggerFilters {
  readonly filter?: { readonly attributes?: ValuesByAttribute };
  readonly filters?: readonly FilterExpression[];
}

/** Whether an event matches, or else the JSONata expressions on which that still depends. */
type Match = boolean | readonly string[];

/**
 * A filter does not evaluate JSONata, which is slow and must run elsewhere. Its caller evaluates an
 * expression that the filter asks for, and calls it again with the answer in `known`.
 */
export type Filter = (event: CloudEvent, known?: ReadonlyMap<string, boolean>) => Match;
type Comparison = (actual: string, wanted: string) => boolean;

const equals: Comparison = (actual, wanted) => actual === wanted;
const equalsUnlessEmpty: Comparison = (actual, wanted) => wanted === "" || actual === wanted;
const startsWith: Comparison = (actual, wanted) => actual.startsWith(wanted);
const endsWith: Comparison = (actual, wanted) => actual.endsWith(wanted);

/** Compiled filters, keyed by the stored object, so that each version is compiled only once. */
const compiled = new WeakMap<TriggerFilters, Filter>();

/** Compiles validated filters. It throws on an entry with no dialect, or on bad syntax. */
export function compileFilters(written: TriggerFilters): Filter {
  const { filter, filters = [] } = written;
  const matches =
    compiled.get(written) ??
    (filters.length > 0
      ? allOf(filters.map(compileExpression))
      : compareAttributes(filter?.attributes ?? {}, equalsUnlessEmpty));
  compiled.set(written, matches);
  return matches;
}

/** The only event type that can match, if the filters require an exact one at their top level. */
export function requiredType({ filter, filters = [] }: TriggerFilters): string | undefined {
  if (filters.length === 0) return filter?.attributes?.type || undefined;
  return filters.map(({ exact }) => exact?.type).find((type) => type !== undefined);
}

function compileExpression(expression: FilterExpression): Filter {
  const { exact, prefix, suffix, all, any, not, cesql, jsonata } = expression;
  if (exact !== undefined) return compareAttributes(exact, equals);
  if (prefix !== undefined) return compareAttributes(prefix, startsWith);
  if (suffix !== undefined) return compareAttributes(suffix, endsWith);
  if (all !== undefined) return allOf(all.map(compileExpression));
  if (any !== undefined) return anyOf(any.map(compileExpression));
  if (not !== undefined) return negated(compileExpression(not));
  if (cesql !== undefined) return satisfies(cesql);
  if (jsonata !== undefined) return (_event, known) => known?.get(jsonata) ?? [jsonata];
  throw new Error(
    "a filter must hold one of exact, prefix, suffix, all, any, not, cesql and jsonata",
  );
}

function allOf(filters: readonly Filter[]): Filter {
  return decidedBy(false, filters);
}

function anyOf(filters: readonly Filter[]): Filter {
  return decidedBy(true, filters);
}

/** One filter that gives `decisive` settles the match, whatever the others still depend on. */
function decidedBy(decisive: boolean, filters: readonly Filter[]): Filter {
  return (event, known) => {
    let open: readonly string[] | undefined;
    for (const matches of filters) {
      const match = matches(event, known);
      if (match === decisive) return decisive;
      if (typeof match !== "boolean") open = [...(open ?? []), ...match];
    }
    return open ?? !decisive;
  };
}

function negated(matches: Filter): Filter {
  return (event, known) => {
    const match = matches(event, known);
    return typeof match === "boolean" ? !match : match;
  };
}

function satisfies(cesql: string): Filter {
  const program = compileCesql(cesql);
  if (program.kind === "refused") throw new Error(`invalid CESQL: ${describe(program.problem)}`);
  return (event) => {
    const { value, error } = program.evaluate(event.attributes);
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

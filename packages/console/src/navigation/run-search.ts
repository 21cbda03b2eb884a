import { type RunQuery, RUN_STATES, type RunState } from "@millrace/api";
import { parseDuration, type ResourceName, sameName } from "@millrace/model";

/** What the user asks of the Runs view. With nothing set, it lists the newest runs. */
export interface RunSearch {
  /** An attribute, a path in the data, or `run`. Unset, it is any field that is indexed. */
  readonly field?: string;
  readonly value?: string;
  readonly of?: ResourceName;
  readonly state?: RunState;
  /** Each is a time in RFC 3339, or a duration before now, such as `1h`. */
  readonly since?: string;
  readonly until?: string;
}

/** The paths in the data that one flow, Channel, Broker or source has in its index. */
export interface Index {
  readonly of: ResourceName;
  readonly paths: readonly string[];
}

/** One request of a search. The gateway takes one field at a time. */
export type Lookup = Pick<RunSearch, "field" | "value" | "of">;

export const RUN_FIELD = "run";
const ALWAYS_INDEXED = ["id", "subject"];

/** A value such as `a=b` may well be an id, so only these fields are recognized before a `=`. */
const TYPED_TEST = /^(?<field>run|id|subject|type|source|data[.[][^=\s]+)=(?<value>.+)$/s;

/** Tidies what was typed. With no field chosen, `data.order=1042` names its own. */
export function normalized(search: RunSearch): RunSearch {
  // An id that is pasted from a log or a terminal often brings white space along.
  const value = search.value?.trim() || undefined;
  const field = search.field?.trim() || undefined;
  const typed = field === undefined ? TYPED_TEST.exec(value ?? "")?.groups : undefined;
  return { ...search, field: typed?.field ?? field, value: typed?.value ?? value };
}

export function readState(text: string | null): RunState | undefined {
  return RUN_STATES.find((state) => state === text);
}

export function readTime(text: string | null): string | undefined {
  if (text === null) return undefined;
  const isTime = /^\d{4}-\d\d-\d\dT/.test(text) && !Number.isNaN(Date.parse(text));
  return isTime || parseDuration(text) !== undefined ? text : undefined;
}

export function timeOf(bound: string | undefined, nowMs: number): string | undefined {
  if (bound === undefined) return undefined;
  const agoMs = parseDuration(bound);
  return new Date(agoMs === undefined ? bound : Math.max(nowMs - agoMs, 0)).toISOString();
}

export function indexedPaths(indexes: readonly Index[], of: ResourceName | undefined): string[] {
  const paths = within(indexes, of).flatMap((index) => index.paths);
  return [...new Set(paths)].toSorted();
}

function within(indexes: readonly Index[], of: ResourceName | undefined): Index[] {
  return indexes.filter((index) => of === undefined || sameName(index.of, of));
}

/**
 * A value with no field is looked up wherever that is quick. A path is asked only of the resources
 * that index it, since the gateway would read all the events of the others. The quickest come first.
 */
export function lookupsOf({ field, value, of }: RunSearch, indexes: readonly Index[]): Lookup[] {
  if (value === undefined) return [{ of }];
  if (field !== undefined) return [{ field, value, of }];
  return [
    { field: RUN_FIELD, value },
    ...within(indexes, of).flatMap((index) =>
      index.paths.map((path) => ({ field: path, value, of: index.of })),
    ),
    ...ALWAYS_INDEXED.map((name) => ({ field: name, value, of })),
  ];
}

export function queryOf(lookup: Lookup, search: RunSearch, limit: number, nowMs: number): RunQuery {
  const { field, value, of } = lookup;
  return {
    ...of,
    where: field === undefined || value === undefined ? [] : [{ field, value }],
    state: search.state,
    since: timeOf(search.since, nowMs),
    until: timeOf(search.until, nowMs),
    limit,
  };
}

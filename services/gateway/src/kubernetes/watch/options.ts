import { ApiError } from "@millrace/api";
import { LONGEST_TIMER_MS } from "@millrace/model";

type Query = Readonly<Record<string, string | undefined>>;

export interface WatchOptions {
  /** The version that the client already knows. Zero for none. */
  readonly since: number;
  /** Whether it begins with an ADDED for each resource that is there. */
  readonly initialEvents: "none" | "plain" | "thenBookmark";
  readonly wantsBookmarks: boolean;
  readonly timeoutMs: number | undefined;
}

export function watchOptionsOf(query: Query): WatchOptions {
  const since = wholeNumber(query, "resourceVersion", "one that a list or an event gave");
  const seconds = wholeNumber(query, "timeoutSeconds", "a whole number");
  return {
    since,
    initialEvents: initialEventsOf(query, since),
    wantsBookmarks: isSet(query.allowWatchBookmarks),
    timeoutMs: seconds === 0 ? undefined : Math.min(seconds * 1_000, LONGEST_TIMER_MS),
  };
}

export function isSet(flag: string | undefined): boolean {
  return flag === "true" || flag === "1";
}

function initialEventsOf(query: Query, since: number): WatchOptions["initialEvents"] {
  if (query.sendInitialEvents === undefined) return since === 0 ? "plain" : "none";
  return isSet(query.sendInitialEvents) ? "thenBookmark" : "none";
}

function wholeNumber(query: Query, parameter: string, expected: string): number {
  const text = query[parameter] ?? "";
  if (/^\d*$/.test(text)) return Number(text);
  throw new ApiError(400, `${parameter} must be ${expected}`);
}

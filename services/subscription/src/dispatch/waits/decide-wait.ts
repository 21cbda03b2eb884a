/** The pure decisions of the steps that wait. */

import { isTimestamp } from "@millrace/events";
import { WAIT_DAYS_MAX } from "@millrace/model";
import type { TimeSpan } from "@millrace/store";

const DAY_MS = 24 * 3_600_000;
const SHOWN_LENGTH = 60;

/** The time that `until` gave, from its JSON. A string is the cause for which it is none. */
export function readUntil(json: string, nowMs: number): number | string {
  const value: unknown = JSON.parse(json);
  if (typeof value !== "string" || !isTimestamp(value)) {
    const given = json.slice(0, SHOWN_LENGTH);
    return `until: ${given} is no valid time; it must be RFC 3339, as in "2030-01-31T09:00:00Z"`;
  }
  // `Date` knows no leap second, and drops what is finer than a millisecond. Both must round up.
  const withoutLeap = value.replace(/(T\d\d:\d\d):60/i, "$1:59");
  const roundingMs = (withoutLeap === value ? 0 : 1_000) + (/\.\d{3}0*[1-9]/.test(value) ? 1 : 0);
  const timeMs = Date.parse(withoutLeap.toUpperCase()) + roundingMs;
  if (timeMs - nowMs <= WAIT_DAYS_MAX * DAY_MS) return timeMs;
  return `until: ${value} is more than ${WAIT_DAYS_MAX} days ahead`;
}

export interface WaitWindow {
  /** When the run began. */
  readonly startedAtMs: number;
  /** When the run reached the step. */
  readonly sinceMs: number;
  readonly timeoutMs: number;
}

/** When an event must have been accepted by its Broker, to end a `waitFor`. */
export function awaitedSpanOf({ startedAtMs, sinceMs, timeoutMs }: WaitWindow): TimeSpan {
  return { fromMs: Math.max(startedAtMs, sinceMs - timeoutMs), toMs: sinceMs + timeoutMs };
}

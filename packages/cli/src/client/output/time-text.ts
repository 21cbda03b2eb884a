/* Times for a person. They are local, as `--since` reads a time that has no zone. */

import { age } from "@millrace/model/text";

const MINUTE_MS = 60_000;

/** Such as `2026-03-01T14:30:05.120`. */
function localIso(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, -1);
}

function dayOf(time: string): string {
  return localIso(time).slice(0, "0000-00-00".length);
}

/** Such as `14:30:05.120`. The day comes first if it is not that of `reference`. */
export function exactTime(time: string, reference: string): string {
  const [day, clock = ""] = localIso(time).split("T");
  return day === dayOf(reference) ? clock : `${day} ${clock}`;
}

/** Like {@link exactTime}, to the second. */
function clockTime(time: string, reference: string): string {
  return exactTime(time, reference).slice(0, -".000".length);
}

/** Such as `2026-03-01 14:30:05+01:00`, which `--since` and `--until` accept. */
export function fullTime(time: string): string {
  const minutes = -new Date(time).getTimezoneOffset();
  const offset = new Date(Math.abs(minutes) * MINUTE_MS).toISOString().slice(11, 16);
  const zone = minutes === 0 ? "Z" : (minutes > 0 ? "+" : "-") + offset;
  return `${dayOf(time)} ${clockTime(time, time)}${zone}`;
}

/** Such as `at 14:30:05, in 40s`, or `due since 14:30:05`. */
export function dueText(time: string, now: string, reference = now): string {
  const dueMs = Date.parse(time);
  const clock = clockTime(time, reference);
  return dueMs > Date.parse(now) ? `at ${clock}, in ${age(now, dueMs)}` : `due since ${clock}`;
}

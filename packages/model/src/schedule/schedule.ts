import { Cron } from "croner";
import type { PingSourceSpec } from "../kinds/ping-source/spec.ts";
import { quote } from "../manifest/diagnostics/wording.ts";
import { PatternError, patternOf } from "./pattern.ts";

export interface Schedule {
  readonly pattern: string;
  readonly timezone: string;
}

type Timing = Pick<PingSourceSpec, "schedule" | "timezone">;

type ScheduleReading =
  | { readonly kind: "valid"; readonly schedule: Schedule }
  | { readonly kind: "invalid"; readonly field: keyof Timing; readonly problem: string };

const ZONE_PREFIX = /^(?:CRON_)?TZ=(?<zone>\S*)/;
/** Never the machine's own, on which replicas could differ. */
const DEFAULT_ZONE = "UTC";
/** Go's name for the zone of the machine, which is UTC in Knative's containers. */
const LOCAL_ZONE = "Local";
/** Days of the calendar come round again, so a schedule with a tick after this has no last one. */
const ANY_TIME = Date.UTC(2025, 0);

export function readSchedule(timing: Timing): ScheduleReading {
  const text = timing.schedule.trim();
  const prefixed = prefixedZone(timing);
  if (prefixed !== undefined && timing.timezone !== undefined) {
    return invalid("schedule", 'names a time zone, and so does "timezone"; keep one of them');
  }
  const named = prefixed ?? timing.timezone ?? DEFAULT_ZONE;
  const timezone = named === LOCAL_ZONE ? DEFAULT_ZONE : named;
  if (!isZone(timezone)) {
    const problem = `names the unknown time zone ${quote(timezone)}; write one like "Europe/Paris"`;
    return invalid(prefixed === undefined ? "timezone" : "schedule", problem);
  }

  try {
    const schedule = { pattern: patternOf(text.replace(ZONE_PREFIX, "").trim()), timezone };
    if (nextTick(schedule, ANY_TIME) < Infinity) return { kind: "valid", schedule };
    return invalid("schedule", "never fires, since none of its months has such a day");
  } catch (error) {
    if (error instanceof PatternError) return invalid("schedule", error.message);
    throw error;
  }
}

/** The field that asks for the machine's own time zone, if one does. */
export function fieldWithLocalZone(timing: Timing): keyof Timing | undefined {
  if (timing.timezone === LOCAL_ZONE) return "timezone";
  return prefixedZone(timing) === LOCAL_ZONE ? "schedule" : undefined;
}

function prefixedZone({ schedule }: Timing): string | undefined {
  return ZONE_PREFIX.exec(schedule.trim())?.groups?.zone;
}

/** The first tick later than `after`, or Infinity. Both are in milliseconds since 1970. */
export function nextTick({ pattern, timezone }: Schedule, after: number): number {
  return new Cron(pattern, { timezone }).nextRun(new Date(after))?.getTime() ?? Infinity;
}

function invalid(field: keyof Timing, problem: string): ScheduleReading {
  return { kind: "invalid", field, problem };
}

function isZone(timeZone: string): boolean {
  if (timeZone === DEFAULT_ZONE) return true;
  try {
    // Only some versions of Node take an offset, such as "+01:00", for a zone.
    return /^[a-z]/i.test(Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone);
  } catch {
    return false;
  }
}

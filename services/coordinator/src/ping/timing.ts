import { nextTick, type Schedule } from "@millrace/model/schedule";

/** A tick that cannot be stored within this long is skipped. */
const MAX_LATENESS_MS = 60_000;

/** Waiting out a clock that was ahead by up to this much repeats no tick. More would be silence. */
const SKEW_MS = 60_000;

/** Whether `time` was read from a clock that was too far ahead to wait for. */
export function isFarAhead(time: number, now: number): boolean {
  return time > now + SKEW_MS;
}

/** The first tick from `tick` on that is neither stored nor too late. */
export function nextTickToStore(
  schedule: Schedule,
  tick: number,
  lastStored: number,
  now: number,
): number {
  const closed = Math.max(lastStored, now - MAX_LATENESS_MS);
  return tick > closed ? tick : nextTick(schedule, closed);
}

/** An edit keeps a tick that is due if the new schedule has it too, and adds none to the past. */
export function tickAfterEdit(edited: Schedule, tick: number, now: number): number {
  const isKept = tick <= now && nextTick(edited, tick - 1) === tick;
  return isKept ? tick : nextTick(edited, now);
}

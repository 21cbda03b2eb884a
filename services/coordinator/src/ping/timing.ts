import { nextTick, type Schedule } from "@millrace/model/schedule";

/** A tick that cannot be stored within this long is skipped. */
const MAX_LATENESS_MS = 60_000;

/**
 * If a clock was ahead by up to this much, the ticker waits for it, so that no tick is repeated.
 * Waiting out a larger error would stop the ticks for too long.
 */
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

/**
 * The next tick after an edit of the schedule. A tick that is already due is kept if the new
 * schedule has it too. No other tick in the past is added.
 */
export function tickAfterEdit(edited: Schedule, tick: number, now: number): number {
  const isKept = tick <= now && nextTick(edited, tick - 1) === tick;
  return isKept ? tick : nextTick(edited, now);
}

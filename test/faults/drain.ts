import { setTimeout as sleep } from "node:timers/promises";
import type { EventTracker } from "./event-tracker.ts";

const LONGEST_MS = 180_000;
/** The mesh counts its streams one by one, so a single check can miss an event that is moving. */
const REST_BEFORE_LOSS_MS = 5_000;
const PAUSE_MS = 500;
const RESTING_CHECKS = 4;

/**
 * Waits until `describe` shows nothing left to deliver and no former step. An event that has not
 * arrived by then is lost. Resolves to an empty list, or on a timeout to the descriptions that
 * still show work.
 */
export async function waitUntilDrained(
  describe: (target: string) => Promise<string>,
  tracker: EventTracker,
) {
  const deadline = performance.now() + LONGEST_MS;
  let busyAtMs = performance.now();
  for (;;) {
    const texts = [await describe("sequence/flow"), await describe("broker/hub")];
    const busy = texts.filter((text) => !isAtRest(text));
    const nowMs = performance.now();
    if (busy.length > 0) busyAtMs = nowMs;
    else if (tracker.missing.length === 0 || nowMs - busyAtMs > REST_BEFORE_LOSS_MS) return [];
    if (nowMs > deadline) return busy;
    await sleep(PAUSE_MS);
  }
}

/** As above, for the order flow. Only its dead letters tell which runs have ended, so it must rest. */
export async function waitUntilOrdersEnd(underWay: () => Promise<string[]>) {
  const deadline = performance.now() + LONGEST_MS;
  for (let restingChecks = 0; restingChecks < RESTING_CHECKS; await sleep(PAUSE_MS)) {
    const busy = await underWay();
    if (busy.length > 0 && performance.now() > deadline) return busy;
    restingChecks = busy.length > 0 ? 0 : restingChecks + 1;
  }
  return [];
}

const isAtRest = (text: string) =>
  /^\S+ +Ready/.test(text) && text.includes(" 0 waiting") && !/on the way|former step/.test(text);

import type { EventTracker } from "./event-tracker.ts";
import { endsOf, isFlaky, isPoison, isSlow } from "./events.ts";
import { judgeKeys, type KeyVerdict, wasResentInWindow } from "./keys.ts";

/** Counts what became of the accepted events. `dead` are those listed as dead letters. */
export function reportOn(tracker: EventTracker, dead: Set<number>, windowMs: number) {
  const accepted = [...tracker.accepted];
  const historyOf = (event: number) => tracker.historyOf(event);
  const judged = (verdict: KeyVerdict) =>
    accepted.filter((event) => judgeKeys(historyOf(event), windowMs) === verdict);

  function isMisplaced(event: number) {
    const { arrivals } = historyOf(event);
    if (arrivals.some((end) => !endsOf(event).includes(end))) return true;
    return arrivals.length > 0 && dead.has(event) !== isPoison(event);
  }

  const lost = new Set(tracker.missing);
  const broken = {
    lost: [...lost],
    misplaced: accepted.filter(isMisplaced),
    mixed: [...tracker.mixed],
    altered: [...tracker.altered],
    rekeyed: judged("rekeyed"),
    doubled: judged("doubled"),
  };
  const repeats = accepted
    .map(historyOf)
    .map(({ arrivals }) => arrivals.length - new Set(arrivals).size);

  return {
    /** The events for which each promise was broken. */
    broken,
    counts: {
      accepted: accepted.length,
      delivered: accepted.filter((event) => !lost.has(event) && !isPoison(event)).length,
      dead: accepted.filter((event) => dead.has(event)).length,
      lost: lost.size,
      /** Of those, the ones that needed no retry: only a fault can have lost them. */
      lostToFaults: broken.lost.filter((event) => !isFlaky(event) && !isSlow(event)).length,
      misplaced: broken.misplaced.length,
      mixed: broken.mixed.length,
      altered: broken.altered.length,
      rekeyed: broken.rekeyed.length,
      doubled: broken.doubled.length,
      resentInWindow: accepted.filter((event) => wasResentInWindow(historyOf(event), windowMs))
        .length,
      resentLate: judged("resentLate").length,
      repeated: repeats.reduce((sum, times) => sum + times, 0),
      longestGapMs: Math.round(tracker.longestGapMs),
    },
  };
}

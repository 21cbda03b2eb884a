import type { AttemptReport, DeliveryReport } from "@millrace/api";
import type { Span } from "./time-axis.ts";

/**
 * One bar in a delivery's row. `calling` is a call that has not ended, `planned` is the part of a
 * wait that is still to come, and `instant` marks a delivery of which only the start is known.
 */
export type Bar = Span &
  (
    | { readonly kind: "wait" | "calling" | "planned" | "instant" }
    | { readonly kind: "attempt"; readonly attempt: AttemptReport }
  );

export function isUnfinished({ state }: Pick<DeliveryReport, "state">): boolean {
  return state === "waiting" || state === "inProgress" || state === "retrying";
}

/** The bars follow each other without a gap or an overlap, even if replicas' clocks differ. */
export function barsOf(delivery: DeliveryReport, nowMs: number): Bar[] {
  const bars: Bar[] = [];
  let atMs = Date.parse(delivery.stored);
  const extendTo = (endMs: number, kind: "wait" | "calling" | "planned"): void => {
    if (endMs <= atMs) return;
    bars.push({ kind, startMs: atMs, endMs });
    atMs = endMs;
  };

  for (const attempt of delivery.attempts) {
    extendTo(Date.parse(attempt.time), "wait");
    bars.push({ kind: "attempt", attempt, startMs: atMs, endMs: atMs + attempt.durationMs });
    atMs += attempt.durationMs;
  }
  if (isUnfinished(delivery)) extendTo(nowMs, delivery.state === "inProgress" ? "calling" : "wait");
  if (delivery.state === "retrying" && delivery.retry && !delivery.isPaused) {
    extendTo(Date.parse(delivery.retry.nextAttempt), "planned");
  }
  return bars.length > 0 ? bars : [{ kind: "instant", startMs: atMs, endMs: atMs }];
}

/** From the first start to the last end, without what is still to come. */
export function elapsedMs(bars: readonly Bar[]): number {
  const past = bars.filter(({ kind }) => kind !== "planned");
  const startMs = past.reduce((first, bar) => Math.min(first, bar.startMs), Infinity);
  return past.reduce((longest, bar) => Math.max(longest, bar.endMs - startMs), 0);
}

import type { AttemptReport, DeliveryReport } from "@millrace/api";
import type { Span } from "./time-axis.ts";

type Gap = "wait" | "calling" | "planned" | "held" | "due";

/** Calls that are further apart than this get a bar each. */
const CALLS_GAP_MS = 100;

/**
 * One bar in a delivery's row. `calling` is a call that has not ended, `planned` is the part of a
 * wait that is still to come, and `instant` marks a delivery of which only the start is known.
 * `held` and `due` are the past and the coming part of a wait on purpose. `calls` stands for
 * several calls or undos that overlap or follow each other closely.
 */
export type Bar = Span &
  (
    | { readonly kind: Gap | "instant" }
    | { readonly kind: "calls"; readonly hasFailure: boolean; readonly isUndo: boolean }
    | { readonly kind: "attempt"; readonly attempt: AttemptReport }
  );

export function isUnfinished({ state }: Pick<DeliveryReport, "state">): boolean {
  return (
    state === "waiting" || state === "inProgress" || state === "retrying" || state === "scheduled"
  );
}

export function isFailure({ outcome }: AttemptReport): boolean {
  return outcome === "retried" || outcome === "failed" || outcome === "dead";
}

export function isUndo({ call }: AttemptReport): boolean {
  return call?.startsWith("undo ") ?? false;
}

/** The bars follow each other without a gap or an overlap, even if replicas' clocks differ. */
export function barsOf(delivery: DeliveryReport, nowMs: number): Bar[] {
  const bars: Bar[] = [];
  let atMs = Date.parse(delivery.stored);
  const extendTo = (endMs: number, kind: Gap): void => {
    if (endMs <= atMs) return;
    bars.push({ kind, startMs: atMs, endMs });
    atMs = endMs;
  };

  const addCall = (attempt: AttemptReport): void => {
    const startMs = Date.parse(attempt.time);
    const last = bars.at(-1);
    const joins =
      last?.kind === "calls" && last.isUndo === isUndo(attempt) && startMs <= atMs + CALLS_GAP_MS;
    if (joins) bars.pop();
    else extendTo(startMs, "wait");
    const span = {
      startMs: joins ? last.startMs : atMs,
      endMs: Math.max(atMs, startMs + attempt.durationMs),
    };
    const hasFailure = isFailure(attempt) || (joins && last.hasFailure);
    bars.push({ kind: "calls", ...span, hasFailure, isUndo: isUndo(attempt) });
    atMs = span.endMs;
  };

  const { state, schedule, released, attempts } = delivery;
  // A hold that `cancel` ends has no release, and lasts until the record of that.
  const heldUntil = released ?? attempts[0]?.time;
  if (schedule && heldUntil) extendTo(Date.parse(heldUntil), "held");
  for (const attempt of attempts) {
    if (attempt.call !== undefined) {
      addCall(attempt);
      continue;
    }
    extendTo(Date.parse(attempt.time), "wait");
    bars.push({ kind: "attempt", attempt, startMs: atMs, endMs: atMs + attempt.durationMs });
    atMs += attempt.durationMs;
  }
  if (state === "scheduled") {
    extendTo(nowMs, "held");
    if (schedule) extendTo(Date.parse(schedule.due), "due");
  } else if (isUnfinished(delivery)) extendTo(nowMs, state === "inProgress" ? "calling" : "wait");
  if (delivery.state === "retrying" && delivery.retry && !delivery.isPaused) {
    extendTo(Date.parse(delivery.retry.nextAttempt), "planned");
  }
  return bars.length > 0 ? bars : [{ kind: "instant", startMs: atMs, endMs: atMs }];
}

/** From the first start to the last end, without what is still to come. */
export function elapsedMs(bars: readonly Bar[]): number {
  const past = bars.filter(({ kind }) => kind !== "planned" && kind !== "due");
  const startMs = past.reduce((first, bar) => Math.min(first, bar.startMs), Infinity);
  return past.reduce((longest, bar) => Math.max(longest, bar.endMs - startMs), 0);
}

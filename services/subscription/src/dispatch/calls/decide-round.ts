/** Decides which of a step's several calls to start next. */

export interface WaitingCall {
  /** When its retry is due. Zero if it has not failed. */
  readonly dueMs: number;
  /** A delivery that was broken off may have made it, and no attempt has been made since. */
  readonly isInDoubt: boolean;
}

export interface RoundState {
  /** In the order in which they should start. */
  readonly waiting: readonly WaitingCall[];
  readonly running: number;
  readonly atOnce: number;
  /** A call has failed for good. */
  readonly hasFailed: boolean;
  /** A pause, an edit or a stop lets no further call start. */
  readonly isStopped: boolean;
  /** With nothing running, a longer wait for a retry ends the round. */
  readonly patienceMs: number;
}

export type RoundDecision =
  | { readonly kind: "start"; readonly index: number }
  /** Wait until a call ends, or until this time. */
  | { readonly kind: "wait"; readonly untilMs: number }
  | { readonly kind: "end" };

/**
 * After a failure for good, the calls in flight end, and no other starts. The exception is a call in
 * doubt. It is made once more under its key, since an undo must know whether it has finished.
 */
export function decideRound(state: RoundState, nowMs: number): RoundDecision {
  const { waiting, running, atOnce, hasFailed, isStopped, patienceMs } = state;
  let untilMs = Number.POSITIVE_INFINITY;
  for (const [index, { dueMs, isInDoubt }] of waiting.entries()) {
    if (isStopped || running >= atOnce) break;
    if (hasFailed ? isInDoubt : dueMs <= nowMs) return { kind: "start", index };
    if (!hasFailed) untilMs = Math.min(untilMs, dueMs);
  }
  const isWorthWaiting = running > 0 || (Number.isFinite(untilMs) && untilMs - nowMs <= patienceMs);
  return isWorthWaiting ? { kind: "wait", untilMs } : { kind: "end" };
}

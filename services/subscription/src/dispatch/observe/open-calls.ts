import type { Target } from "@millrace/model";
import { TransientMap } from "@millrace/runtime";

export interface OpenCall {
  readonly target: Target;
  readonly startMs: number;
}

/** No call counts as hanging before it has waited this long. */
const LEAST_PATIENCE_MS = 15_000;
/** A subscriber that is known to be slow gets this many times its usual duration. */
const PATIENCE_FACTOR = 2;
/** Each success shrinks what an earlier, slower one has taught, so that one outage is forgotten. */
const DECAY = 0.8;

/** One Subscription's calls that are under way on this replica. Times are `Date.now()`. */
export class OpenCalls {
  /** In the order of insertion, so the first is the oldest. */
  readonly #calls = new TransientMap<OpenCall, OpenCall>();
  #lastSuccessMs = Number.NEGATIVE_INFINITY;
  #usualDurationMs = 0;

  get isEmpty(): boolean {
    return this.#calls.size === 0;
  }

  open(target: Target, nowMs: number): OpenCall {
    const call = { target, startMs: nowMs };
    this.#calls.set(call, call);
    return call;
  }

  close(call: OpenCall, isSuccess: boolean, nowMs: number): void {
    this.#calls.delete(call);
    if (!isSuccess) return;
    this.#lastSuccessMs = nowMs;
    this.#usualDurationMs = Math.max(nowMs - call.startMs, this.#usualDurationMs * DECAY);
  }

  /** The oldest call, if it has gone unanswered for unusually long and no other has succeeded. */
  hanging(nowMs: number): OpenCall | undefined {
    const [oldest] = this.#calls.values();
    if (oldest === undefined) return undefined;
    const silentMs = nowMs - Math.max(oldest.startMs, this.#lastSuccessMs);
    const patienceMs = Math.max(LEAST_PATIENCE_MS, this.#usualDurationMs * PATIENCE_FACTOR);
    return silentMs >= patienceMs ? oldest : undefined;
  }
}

export type OpenCallsByRole = Readonly<Record<"subscriber" | "reply", OpenCalls>>;

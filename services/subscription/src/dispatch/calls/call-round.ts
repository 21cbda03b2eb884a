import type { RetryPolicy } from "@millrace/model";
import type { CallRetry, Retry, RunProgress } from "@millrace/store";
import type { DecodedEvent } from "../decode.ts";
import { waitAfter } from "../failure/retry-schedule.ts";
import {
  askedMsOf,
  briefCause,
  isUnknownAfter,
  type SendFailure,
} from "../failure/send-failure.ts";
import type { Attempt } from "../handlers/handler.ts";
import type { Failed } from "../observe/observer.ts";
import { decideRound, type WaitingCall } from "./decide-round.ts";

/** With `hasSent`, the call was broken off after it had begun. */
export type CallOutcome =
  | { readonly kind: "accepted" }
  | { readonly kind: "interrupted"; readonly hasSent?: boolean }
  | Failed;

export interface PendingCall {
  /** The same in every delivery. */
  readonly id: string;
  readonly label: string;
  readonly route: RetryPolicy;
  make(attempt: number): Promise<CallOutcome>;
}

interface RoundOptions {
  readonly atOnce: number;
  /** Every call may have been made by a delivery that was broken off. */
  readonly isInDoubt?: boolean;
}

type Owner = Pick<Attempt<DecodedEvent>, "policy" | "isPermitted" | "isMadeDue">;
type Waiting = WaitingCall & { readonly call: PendingCall };

/** A longer wait for a retry is spent in the channel, where it takes no place and survives a stop. */
const PATIENCE_MS = 1_000;
/** A long wait is taken in parts, so that a pause or a stop is noticed. */
const RECHECK_MS = 250;
const UNTRIED: CallRetry = { attempts: 0, failedAtMs: 0, askedMs: 0 };

/** Makes as many of an event's calls as one delivery can, each with its own retries. */
export class CallRound {
  /** Whether any call's state differs from the stored one. */
  hasChanged = false;
  /** The first failure for good. */
  failure: SendFailure | undefined;
  readonly #owner: Owner;
  readonly #atOnce: number;
  readonly #retries: Map<string, CallRetry>;
  readonly #waiting: Waiting[];
  #unfinished: number;
  #running = 0;
  #isStopped = false;
  #onEnd: (() => void) | undefined;
  #bug: { readonly error: unknown } | undefined;

  constructor(
    owner: Owner,
    calls: readonly PendingCall[],
    retries: RunProgress["retries"],
    { atOnce, isInDoubt = false }: RoundOptions,
  ) {
    this.#owner = owner;
    this.#atOnce = atOnce;
    this.#unfinished = calls.length;
    this.#retries = new Map(Object.entries(retries ?? {}));
    for (const { id } of isInDoubt ? calls : []) this.#markUnknown(id);
    this.#waiting = calls.map((call) => {
      const { isUnknown = false, attempts } = this.#retries.get(call.id) ?? UNTRIED;
      const dueMs = owner.isMadeDue ? 0 : this.#dueMsOf(call);
      return { call, dueMs, isInDoubt: isInDoubt || (isUnknown && attempts === 0) };
    });
  }

  get isComplete(): boolean {
    return this.#unfinished === 0;
  }

  /** Whether a pause, an edit or a stop has cut the round short. */
  get wasStopped(): boolean {
    return this.#isStopped;
  }

  get retries(): NonNullable<RunProgress["retries"]> {
    return Object.fromEntries(this.#retries);
  }

  /** Whether a call that has not succeeded may have taken effect. */
  get isUnknown(): boolean {
    return [...this.#retries.values()].some(({ isUnknown }) => isUnknown);
  }

  /** The retry that is due first. Undefined if the round ended for another reason than that wait. */
  get nextRetry(): Retry | undefined {
    const [first] = this.#waiting.toSorted((a, b) => a.dueMs - b.dueMs);
    const retry = first && !this.#isStopped && this.#retries.get(first.call.id);
    if (!retry) return undefined;
    const { attempts, failedAtMs, askedMs } = retry;
    const cause = `${first.call.label}: ${retry.cause}`;
    return {
      attempts,
      failedAtMs,
      askedMs,
      waitMs: first.dueMs - failedAtMs,
      cause,
      isPerCall: true,
    };
  }

  async run(): Promise<void> {
    // Under `ordered`, a continuation would let the events behind this one overtake it.
    const patienceMs = this.#owner.policy.action.ordered ? Number.POSITIVE_INFINITY : PATIENCE_MS;
    for (;;) {
      this.#isStopped ||= !this.#owner.isPermitted();
      const decision = decideRound(
        {
          waiting: this.#waiting,
          running: this.#running,
          atOnce: this.#atOnce,
          hasFailed: this.failure !== undefined,
          isStopped: this.#isStopped,
          patienceMs,
        },
        Date.now(),
      );
      if (decision.kind === "end") break;
      if (decision.kind === "wait") await this.#waitUntil(decision.untilMs);
      else for (const { call } of this.#waiting.splice(decision.index, 1)) void this.#start(call);
    }
    if (this.#bug) throw this.#bug.error;
  }

  async #start(call: PendingCall): Promise<void> {
    this.#running++;
    try {
      const before = this.#retries.get(call.id) ?? UNTRIED;
      this.#note(call, before, await call.make(before.attempts + 1));
    } catch (error) {
      this.#bug ??= { error };
      this.#isStopped = true;
    }
    this.#running--;
    this.#onEnd?.();
  }

  #note(call: PendingCall, before: CallRetry, outcome: CallOutcome): void {
    if (outcome.kind === "interrupted") {
      this.#isStopped = true;
      if (outcome.hasSent) this.#markUnknown(call.id);
      return;
    }
    this.hasChanged = true;
    if (outcome.kind === "accepted") {
      this.#retries.delete(call.id);
      this.#unfinished--;
      return;
    }
    const attempts = before.attempts + 1;
    this.#retries.set(call.id, {
      attempts,
      failedAtMs: Date.now(),
      askedMs: askedMsOf(outcome),
      cause: briefCause(outcome.failure),
      isUnknown: isUnknownAfter(before.isUnknown ?? false, outcome),
    });
    if (outcome.decision.kind === "retry") {
      this.#waiting.push({ call, dueMs: this.#dueMsOf(call), isInDoubt: false });
    } else {
      const failure = { ...outcome.failure, call: call.label };
      this.failure ??= { kind: "failed", failure, retryable: false, attempts, isSummary: true };
    }
  }

  #markUnknown(id: string): void {
    this.#retries.set(id, { ...(this.#retries.get(id) ?? UNTRIED), isUnknown: true });
  }

  #dueMsOf({ id, route }: PendingCall): number {
    const { attempts, failedAtMs, askedMs } = this.#retries.get(id) ?? UNTRIED;
    return attempts === 0 ? 0 : failedAtMs + waitAfter(route, attempts, askedMs);
  }

  #waitUntil(timeMs: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.min(timeMs - Date.now(), RECHECK_MS));
      this.#onEnd = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

/** For a dead letter: a replay starts each call's retries afresh, but a doubt about it remains. */
export function onlyDoubts(retries: RunProgress["retries"]): RunProgress["retries"] {
  const unknown = Object.entries(retries ?? {}).filter(([, { isUnknown }]) => isUnknown);
  return Object.fromEntries(unknown.map(([id]) => [id, { ...UNTRIED, isUnknown: true }]));
}

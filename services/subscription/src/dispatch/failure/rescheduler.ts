import { setTimeout as sleep } from "node:timers/promises";
import type { RetryPolicy } from "@millrace/model";
import {
  ackSubjectFor,
  type ConsumerAddress,
  type ConsumerState,
  mapConcurrently,
  type Retry,
} from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { ActivePolicy, Fence } from "../guard/fence.ts";
import { isDue, remainingMs, underPolicy } from "./retry-schedule.ts";

/** Other replicas send their naks in batches. A nak under the old policy must not come after ours. */
const NAK_DELAY_MS = 250;
const EVENTS_AT_ONCE = 1_000;

/**
 * Brings forward the retries that an edit of the policy has made due sooner. A retry that the edit
 * has made due later needs nothing here: it is redelivered at the old time, and then gets a nak
 * for the rest of its wait.
 */
export class Rescheduler {
  readonly #context: DispatchContext;
  readonly #consumer: ConsumerAddress;
  readonly #fence: Fence;
  #done: ActivePolicy | undefined;
  #isRunning = false;

  constructor(context: DispatchContext, consumer: ConsumerAddress, fence: Fence) {
    this.#context = context;
    this.#consumer = consumer;
    this.#fence = fence;
  }

  /** Safe to call often. It reschedules once for each new policy, and again only after a failure. */
  follow(): void {
    const policy = this.#fence.lastSeen;
    if (policy === undefined || policy === this.#done || this.#isRunning) return;
    const { generation, number } = policy.revision;
    // No event can have failed under a policy before the first.
    if (generation === 1 && number === 1) return;
    this.#isRunning = true;
    void this.#reschedule(policy)
      .then(
        () => (this.#done = policy),
        () => undefined,
      )
      .finally(() => (this.#isRunning = false));
  }

  async #reschedule(policy: ActivePolicy): Promise<void> {
    const { consumers, retries } = this.#context.store;
    await sleep(NAK_DELAY_MS, undefined, { ref: false });
    if (this.#fence.lastSeen !== policy) return;
    const { action } = policy;
    const stale = [...(await retries.all(this.#consumer))]
      .filter(([, retry]) => isOverlong(retry, action))
      .map(([sequence]) => sequence);
    const state = stale.length > 0 ? await consumers.at(this.#consumer) : undefined;
    if (!state) return;
    const bringForward = async (sequence: number): Promise<void> => {
      if (!this.#fence.isClosed) await this.#bringForward(sequence, state, action);
    };
    await mapConcurrently(stale, bringForward, { limit: EVENTS_AT_ONCE, stopOnError: true });
  }

  /** Every replica tries. Only the one whose write holds sends the nak, or a call could be doubled. */
  async #bringForward(sequence: number, state: ConsumerState, policy: RetryPolicy): Promise<void> {
    const { store, acker } = this.#context;
    let ours: Retry | undefined;
    await store.retries.update(this.#consumer, sequence, (stored) => {
      ours = stored && isOverlong(stored, policy) ? shortened(stored, policy) : undefined;
      return ours ?? stored;
    });
    if (ours)
      acker.nak(ackSubjectFor(this.#consumer, state, sequence), remainingMs(ours, Date.now()));
  }
}

/** A retry that is already due is left alone, since its event may be in a call. */
function isOverlong(retry: Retry, policy: RetryPolicy): boolean {
  return !isDue(retry, Date.now()) && shortened(retry, policy).waitMs < retry.waitMs;
}

/** Only a step's handler knows the waits of its several calls, so their event goes to it at once. */
function shortened(retry: Retry, policy: RetryPolicy): Retry {
  return retry.isPerCall ? { ...retry, waitMs: 0 } : underPolicy(retry, policy);
}

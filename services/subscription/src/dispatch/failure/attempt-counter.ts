import { messageOf } from "@millrace/runtime";
import type { ConsumerAddress, Delivered, Retry } from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { ActivePolicy, Fence } from "../guard/fence.ts";
import type { AckAction } from "../consumer-loop.ts";
import { isDue, remainingMs, underPolicy } from "./retry-schedule.ts";

/** A failure whose wait is not the policy's, as for a full dead-letter store. It is always due. */
const UNSCHEDULED = { failedAtMs: 0, askedMs: 0, waitMs: 0 };

/**
 * Counts the calls that were made for one consumer's events. JetStream counts deliveries, and those
 * also rise when an event is handed back or lost on its way, with no call made.
 *
 * A count that cannot be read or stored comes out too low, so the event gets a further attempt.
 */
export class AttemptCounter {
  readonly #context: DispatchContext;
  readonly #consumer: ConsumerAddress;
  readonly #fence: Fence;

  constructor(context: DispatchContext, consumer: ConsumerAddress, fence: Fence) {
    this.#context = context;
    this.#consumer = consumer;
    this.#fence = fence;
  }

  /** What is known of the earlier attempts of an event that has been handed out before. */
  async before({ sequence, count }: Delivered): Promise<Retry | undefined> {
    const { retries } = this.#context.store;
    try {
      return await retries.get(this.#consumer, sequence);
    } catch {
      // NATS has no room for the records, so JetStream's count is all that there is.
      return retries.isOff ? { ...UNSCHEDULED, attempts: count - 1 } : undefined;
    }
  }

  /** An event comes early if its nak was lost, or if an edit has made its wait longer. */
  isEarly(earlier: Retry, { action }: ActivePolicy): boolean {
    return !isDue(underPolicy(earlier, action), Date.now());
  }

  /** Records what became of an attempt, before JetStream is told. */
  async after(sequence: number, earlier: Retry | undefined, action: AckAction): Promise<AckAction> {
    if (action.kind === "nak") return action;
    if (action.kind !== "retry") {
      if (earlier) await this.#store(sequence, undefined);
      return action;
    }
    const attempts = (earlier?.attempts ?? 0) + 1;
    const { askedMs, delayMs: waitMs } = action;
    if (askedMs !== undefined) {
      return this.wait(sequence, { attempts, failedAtMs: Date.now(), askedMs, waitMs });
    }
    await this.#store(sequence, { ...UNSCHEDULED, attempts });
    return action;
  }

  /** Stores the wait under the newest policy, since an edit reschedules only what is stored. */
  async wait(sequence: number, given: Retry): Promise<AckAction> {
    let stored: Retry | undefined;
    for (let retry = this.#newest(given); retry !== stored; retry = this.#newest(retry)) {
      await this.#store(sequence, retry);
      stored = retry;
    }
    return { kind: "retry", delayMs: remainingMs(stored ?? given, Date.now()) };
  }

  #newest(retry: Retry): Retry {
    const route = this.#fence.lastSeen?.action;
    return route ? underPolicy(retry, route) : retry;
  }

  async #store(sequence: number, retry: Retry | undefined): Promise<void> {
    const { store, log } = this.#context;
    await store.retries
      .update(this.#consumer, sequence, () => retry)
      .catch((err: unknown) => log.debug({ err }, `cannot record an attempt: ${messageOf(err)}`));
  }
}

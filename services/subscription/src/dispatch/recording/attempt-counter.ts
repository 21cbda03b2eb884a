import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@millrace/runtime";
import type { AckAction, ConsumerAddress, InFlightMessage, Retry } from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import { isDue, isInDoubt, remainingMs, underPolicy } from "../failure/retry-schedule.ts";
import {
  askedMsOf,
  briefCause,
  isUnknownAfter,
  type SendFailure,
} from "../failure/send-failure.ts";
import type { ActivePolicy, Fence } from "../guard/fence.ts";

interface CountedAttempt {
  readonly number: number;
  readonly isInDoubt: boolean;
  readonly policy: ActivePolicy;
}

/** For a failure whose wait is not the policy's. Such a record is always due. */
const UNSCHEDULED = { failedAtMs: 0, askedMs: 0, waitMs: 0 };
/** Counts wait this long for others, so that they share a write. */
const GATHER_MS = 20;

/**
 * Counts the attempts on one consumer's events. JetStream's own count of deliveries will not do:
 * it also rises when an event gets a nak, or is lost on its way, with no call made.
 *
 * The count is kept in `message.retry`, and is stored before each nak. Under `ordered` it is not
 * stored, because the event waits for its retry in this replica's memory. A count that cannot be
 * read or stored comes out too low, so the event gets a further attempt rather than one too few.
 */
export class AttemptCounter {
  readonly #context: DispatchContext;
  readonly #consumer: ConsumerAddress;
  readonly #fence: Fence;
  #gathering: Promise<unknown> | undefined;

  constructor(context: DispatchContext, consumer: ConsumerAddress, fence: Fence) {
    this.#context = context;
    this.#consumer = consumer;
    this.#fence = fence;
  }

  async load(message: InFlightMessage): Promise<void> {
    // A read would also let later events overtake this one on the way to their queues.
    if (this.#fence.lastSeen?.action.ordered) return;
    const { retries } = this.#context.store;
    try {
      message.retry = await retries.get(this.#consumer, message.sequence, message.count);
    } catch {
      // Where NATS has no room for the records, JetStream's count is all that there is.
      if (retries.isOff) message.retry = { ...UNSCHEDULED, attempts: message.count - 1 };
    }
  }

  /** An event comes early if its nak was lost, or if an edit has made its wait longer. */
  postponeIfEarly(
    message: InFlightMessage,
    { action }: ActivePolicy,
  ): Promise<AckAction> | undefined {
    const { retry } = message;
    if (retry === undefined || action.ordered) return undefined;
    const isEarly = !isDue(underPolicy(retry, action), Date.now());
    if (!isEarly) return undefined;
    if (retry.knownUpTo === undefined) return this.#storeAndNak(message.sequence, retry);
    return this.postpone(message, retry);
  }

  /** Naks a message for which this delivery made no call, until `retry` is due. */
  postpone(message: InFlightMessage, retry: Retry): Promise<AckAction> {
    message.retry = { ...retry, knownUpTo: isInDoubt(message) ? -1 : message.count };
    return this.#storeAndNak(message.sequence, message.retry);
  }

  /** Counts a failed attempt, and returns the nak that brings the event back when it is due. */
  async scheduleRetry(
    message: InFlightMessage,
    attempt: CountedAttempt,
    waitMs: number,
    sent: SendFailure,
  ): Promise<AckAction> {
    const { number, policy } = attempt;
    const knownUpTo = isUnknownAfter(attempt.isInDoubt, sent) ? -1 : message.count;
    const retry = {
      attempts: number,
      failedAtMs: Date.now(),
      askedMs: askedMsOf(sent),
      waitMs,
      cause: briefCause(sent.failure),
      knownUpTo: policy.onFailure && knownUpTo,
    };
    message.retry = retry;
    if (policy.action.ordered) return { kind: "nak", delayMs: waitMs, retry };
    return this.#storeAndNak(message.sequence, retry);
  }

  /** Counts a failed attempt whose wait is the caller's to choose. */
  async countUnscheduled(
    message: InFlightMessage,
    { number, policy }: CountedAttempt,
  ): Promise<void> {
    message.retry = { ...UNSCHEDULED, attempts: number };
    if (!policy.action.ordered) await this.#store(message.sequence, message.retry);
  }

  /**
   * Puts the next attempt in doubt. A redelivery does that by itself, but under `ordered` an event is
   * attempted again from memory.
   */
  markInDoubt(message: InFlightMessage): void {
    // A time of zero would also make each of the step's calls due at once.
    const retry = message.retry ?? { ...UNSCHEDULED, attempts: 0, failedAtMs: Date.now() };
    message.retry = { ...retry, knownUpTo: -1 };
  }

  /**
   * Removes the record of an event that is finished. The ack does not wait for that, since a record
   * that is left behind does no harm, and the wait would keep another event from its call.
   */
  forget({ sequence, retry, count }: InFlightMessage): void {
    // Only an event that JetStream has redelivered can have a stored record.
    if (retry && count > 1) void this.#store(sequence, undefined);
  }

  /** An edit reschedules only what is stored, so this stores again if one comes during the write. */
  async #storeAndNak(sequence: number, given: Retry): Promise<AckAction> {
    let retry = this.#underNewestPolicy(given);
    for (;;) {
      await this.#store(sequence, retry);
      const newest = this.#underNewestPolicy(retry);
      if (newest === retry) return { kind: "nak", delayMs: remainingMs(retry, Date.now()), retry };
      retry = newest;
    }
  }

  #underNewestPolicy(retry: Retry): Retry {
    const route = this.#fence.lastSeen?.action;
    return route ? underPolicy(retry, route) : retry;
  }

  async #store(sequence: number, retry: Retry | undefined): Promise<void> {
    const { store, log } = this.#context;
    await (this.#gathering ??= sleep(GATHER_MS).finally(() => (this.#gathering = undefined)));
    await store.retries
      .update(this.#consumer, sequence, () => retry)
      .catch((err: unknown) => log.debug({ err }, `cannot record an attempt: ${messageOf(err)}`));
  }
}

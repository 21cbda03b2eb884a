import { setTimeout as sleep } from "node:timers/promises";
import type { Retries, Retry } from "../consume/retry-records.ts";
import type { ConsumerAddress, ConsumerState, Consumers } from "../streams/consumers.ts";
import type { Dispatchers, HeldEvent } from "./dispatchers.ts";

/** The events that a consumer has delivered and that are not yet acknowledged. */
export interface Unfinished {
  readonly consumer: ConsumerState;
  readonly sequences: ReadonlySet<number>;
  /** False if JetStream counts more than were found, as when a replica has just died with some. */
  readonly isComplete: boolean;
  /** By sequence, those that a dispatcher has in memory. */
  readonly held: ReadonlyMap<number, HeldEvent>;
  /** By sequence, what is known of those that have failed before. */
  readonly retries: ReadonlyMap<number, Retry>;
}

interface Parts {
  readonly consumers: Consumers;
  readonly retries: Retries;
  readonly dispatchers: Dispatchers;
}

const ROUNDS = 4;
/** The wait before the second round, for events that are on their way. Each further one doubles. */
const SETTLE_MS = 25;

/**
 * Finds a consumer's unacknowledged events, which JetStream counts but does not list. Each of them
 * either waits for a retry, and so has a retry record, or is in flight in a dispatcher.
 */
export async function unfinishedOf(
  store: Parts,
  address: ConsumerAddress,
  first: ConsumerState,
  { rounds = ROUNDS }: { readonly rounds?: number } = {},
): Promise<Unfinished> {
  const held = new Map<number, HeldEvent>();
  const retries = new Map<number, Retry>();
  const unfinishedAt = (consumer: ConsumerState): Unfinished => {
    const { ackedUpTo, deliveredUpTo, inProgress } = consumer;
    const open = inProgress === 0 ? [] : [...held.keys(), ...retries.keys()];
    const sequences = new Set(open.filter((each) => each > ackedUpTo && each <= deliveredUpTo));
    return { consumer, sequences, isComplete: sequences.size >= inProgress, held, retries };
  };

  let unfinished = unfinishedAt(first);
  for (let round = 0; round < rounds && !unfinished.isComplete; round++) {
    if (round > 0) await sleep(SETTLE_MS * 2 ** (round - 1));
    // A busy consumer has moved on by the time that answers come, so each round reads it again.
    const consumer = round === 0 ? first : ((await store.consumers.at(address)) ?? first);
    // The dispatchers are asked first, since they store an event's record before they let it go.
    const answers = await store.dispatchers.ask({ kind: "inFlight", consumer: address });
    for (const [sequence, retry] of await store.retries.all(address)) retries.set(sequence, retry);
    for (const event of answers.held) {
      held.set(event.sequence, event);
      if (event.retry) retries.set(event.sequence, event.retry);
    }
    unfinished = unfinishedAt(consumer);
  }
  return unfinished;
}

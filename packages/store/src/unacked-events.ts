import { setTimeout as sleep } from "node:timers/promises";
import type { Mesh } from "./mesh.ts";
import type { ConsumerAddress, ConsumerState } from "./streams/consumers.ts";

/** Asks every dispatcher which of one consumer's events it has in flight. */
export interface InFlightQuestion extends ConsumerAddress {
  readonly replyTo: string;
}

export interface InFlightAnswer {
  readonly sequences: readonly number[];
}

/** The events that a consumer has delivered and that are not yet acknowledged. */
export interface Unfinished {
  readonly consumer: ConsumerState;
  readonly sequences: ReadonlySet<number>;
  /** False if JetStream counts more than were found, as when a replica has just died with some. */
  readonly isComplete: boolean;
}

const ROUNDS = 4;
/**
 * How long the first round waits for answers, since the number of dispatchers is not known. Each
 * further round waits twice as long.
 */
const ANSWER_MS = 25;

/**
 * Finds a consumer's unacknowledged events, which JetStream counts but does not list. Each of them
 * either waits for a retry, and so has a retry record, or is in flight in a dispatcher.
 */
export async function unfinishedOf(
  { store, bus }: Mesh,
  address: ConsumerAddress,
  first: ConsumerState,
): Promise<Unfinished> {
  const known = new Set<number>();
  const unfinishedAt = (consumer: ConsumerState): Unfinished => {
    const { ackedUpTo, deliveredUpTo, inProgress } = consumer;
    const open = inProgress === 0 ? [] : [...known];
    const sequences = new Set(open.filter((each) => each > ackedUpTo && each <= deliveredUpTo));
    return { consumer, sequences, isComplete: sequences.size >= inProgress };
  };
  let unfinished = unfinishedAt(first);
  if (unfinished.isComplete) return unfinished;

  const replyTo = store.jetStream.client.newInbox();
  const stop = bus.listen<InFlightAnswer>(replyTo, ({ sequences }) => {
    for (const sequence of sequences) known.add(sequence);
  });
  try {
    for (let round = 0; round < ROUNDS && !unfinished.isComplete; round++) {
      // A busy consumer has moved on by the time that answers come, so each round reads it again.
      const consumer = round === 0 ? first : ((await store.consumers.at(address)) ?? first);
      bus.send(store.layout.inFlight, { ...address, replyTo } satisfies InFlightQuestion);
      const [retries] = await Promise.all([
        store.retries.all(address),
        sleep(ANSWER_MS * 2 ** round),
      ]);
      for (const sequence of retries.keys()) known.add(sequence);
      unfinished = unfinishedAt(consumer);
    }
    return unfinished;
  } finally {
    stop();
  }
}

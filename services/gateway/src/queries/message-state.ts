import type { Finding } from "@millrace/api";
import type { Unfinished } from "@millrace/store";
import type { Range } from "./stored-events.ts";

export type MessageState = Exclude<Finding["state"], "dead"> | "acknowledged";

/**
 * The state of a stored message for one consumer. A channel's stream also keeps acknowledged
 * messages, and JetStream reports only how many delivered messages are unacknowledged, not which.
 * So the state can be `uncertain`.
 */
export function messageStateOf(
  sequence: number,
  { consumer, sequences, isComplete }: Unfinished,
): MessageState {
  const { ackedUpTo, deliveredUpTo, inProgress } = consumer;
  if (sequence > deliveredUpTo) return "waiting";
  if (sequences.has(sequence)) return "inProgress";
  if (isComplete || sequence <= ackedUpTo) return "acknowledged";
  const areAllOpen = inProgress >= deliveredUpTo - ackedUpTo;
  const isOldestOpen = ackedUpTo > 0 && sequence === ackedUpTo + 1;
  return areAllOpen || isOldestOpen ? "inProgress" : "uncertain";
}

/** Ranges that hold all of a consumer's unfinished messages, up to the sequence `last`. */
export function unfinishedRanges(
  { consumer, sequences, isComplete, retries }: Unfinished,
  last: number,
  { exceptRetries } = { exceptRetries: false },
): Range[] {
  if (!isComplete) return [{ from: consumer.ackedUpTo + 1, to: last }];
  const delivered = [...sequences].filter((each) => !exceptRetries || !retries.has(each));
  return [
    ...delivered.map((each) => ({ from: each, to: each })),
    { from: consumer.deliveredUpTo + 1, to: last },
  ];
}

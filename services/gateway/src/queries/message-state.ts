import type { Finding } from "@millrace/api";
import type { Unfinished } from "@millrace/store";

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

/** No message before this sequence can be unfinished. */
export function firstUnfinished({ consumer, sequences, isComplete }: Unfinished): number {
  if (!isComplete) return consumer.ackedUpTo + 1;
  return [...sequences].reduce((a, b) => Math.min(a, b), consumer.deliveredUpTo + 1);
}

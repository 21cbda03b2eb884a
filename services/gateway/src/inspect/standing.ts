import type { Finding } from "@millrace/api";
import type { ConsumerState } from "@millrace/store";

export type Position = Pick<ConsumerState, "settledUpTo" | "deliveredUpTo" | "inProgress">;

export type Standing = Exclude<Finding["state"], "dead"> | "settled";

/**
 * Where a stored message stands with one consumer. Of those that it has handed out since its oldest
 * unsettled one, JetStream gives only a count. But a stream keeps a message only while someone
 * needs it, so if the `others` that take its subject are done with it, this one is not.
 */
export function standingOf(sequence: number, own: Position, others: readonly Position[]): Standing {
  if (sequence > own.deliveredUpTo) return "waiting";
  if (hasSettled(own, sequence)) return "settled";
  const areAllOpen = own.inProgress >= own.deliveredUpTo - own.settledUpTo;
  const isLast = others.every((other) => hasSettled(other, sequence));
  return areAllOpen || isLast ? "inProgress" : "uncertain";
}

function hasSettled(
  { settledUpTo, deliveredUpTo, inProgress }: Position,
  sequence: number,
): boolean {
  return sequence <= (inProgress === 0 ? deliveredUpTo : settledUpTo);
}

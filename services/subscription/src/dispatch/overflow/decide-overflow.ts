/** What one replica knows of a Trigger's backlog, when it has an event for that Trigger. */
export interface Estimate {
  /** What the last reading of the Trigger's consumer found. */
  readonly backlog: number;
  /** The copies of this replica that the reading may have missed. */
  readonly added: number;
  readonly ageMs: number;
  /** Whether the reading began after the event came. */
  readonly isCurrent: boolean;
}

export type OverflowDecision = "store" | "overflow" | "read";

/** Other replicas add to the backlog unseen, so this bounds how far each can pass the cap. */
const COPIES_PER_READING = 100;
const READING_VALID_MS = 1_000;

/**
 * An estimate is enough to store an event, but never to refuse one: the Trigger may have finished
 * any number of events since the reading.
 */
export function decideOverflow(
  maxBacklog: number,
  estimate: Estimate | undefined,
): OverflowDecision {
  if (estimate === undefined) return "read";
  const { backlog, added, ageMs, isCurrent } = estimate;
  if (backlog >= maxBacklog) return isCurrent ? "overflow" : "read";
  if (!isCurrent && ageMs > READING_VALID_MS) return "read";
  return added < Math.min(maxBacklog - backlog, COPIES_PER_READING) ? "store" : "read";
}

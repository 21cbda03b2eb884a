import type { Settings } from "@millrace/model";

export type Limits = Pick<Settings, "maxBacklog" | "maxBacklogBytes">;

/** What a trim knows of one stream. */
export interface StreamContents {
  readonly messages: number;
  readonly bytes: number;
  readonly lastSequence: number;
  /** The number of messages that some reader has not yet acknowledged. */
  readonly backlog: number;
  /** The retention consumer holds every message after this sequence, and none before. */
  readonly releasedUpTo: number;
  /** Every reader has finished all of its events up to this sequence. */
  readonly finishedUpTo: number;
}

/** A dispatcher asks for a trim each time that it has finished this many events or bytes. */
export function trimInterval({ maxBacklog, maxBacklogBytes }: Limits): {
  readonly events: number;
  readonly bytes: number;
} {
  const bytes = maxBacklogBytes > 0 ? maxBacklogBytes / 16 : Number.POSITIVE_INFINITY;
  return { events: Math.ceil(maxBacklog / 8), bytes };
}

/**
 * How many finished events the stream may keep. `share` is the fraction of the present ones that
 * storage has room for, from 0 to 1.
 */
export function roomForFinished(
  contents: Pick<StreamContents, "messages" | "bytes" | "backlog">,
  limits: Limits,
  share: number,
): number {
  const { messages, bytes, backlog } = contents;
  const byCount = limits.maxBacklog - trimInterval(limits).events;
  // Finished events and the backlog share `max_bytes`. Finished events get a quarter of what the
  // backlog leaves free, so that the backlog can grow.
  const fitting = limits.maxBacklogBytes / (bytes / messages);
  const byBytes = limits.maxBacklogBytes > 0 ? (fitting - backlog) / 4 : byCount;
  return Math.max(0, Math.floor(Math.min(byCount, byBytes, (messages - backlog) * share)));
}

/**
 * The sequence up to which finished events must be removed, so that `room` remain. Zero if they
 * fit.
 */
export function crowdedUpTo(contents: StreamContents, room: number): number {
  const { messages, backlog, lastSequence, releasedUpTo, finishedUpTo } = contents;
  const excess = messages - backlog - room;
  if (excess <= 0) return 0;
  const oldest = Math.min(releasedUpTo + excess, lastSequence);
  // After the first unfinished event, we cannot tell which sequences are finished. If the removal
  // reaches that far, keep only the last `room` sequences.
  return room > 0 && oldest <= finishedUpTo ? oldest : Math.max(oldest, lastSequence - room);
}

/**
 * Whether to remove the expired, finished events that come after an unfinished one, which a purge
 * cannot reach. The retention consumer must then release the unfinished events among them too, and
 * each of those costs a disk sync when it finishes. So a long backlog with only a few finished
 * events in it is left for a later purge.
 */
export function isWorthReleasing(contents: StreamContents, expiredUpTo: number): boolean {
  const { messages, backlog, releasedUpTo, finishedUpTo } = contents;
  const purged = Math.max(finishedUpTo - releasedUpTo, 0);
  const toRelease = expiredUpTo - Math.max(releasedUpTo, finishedUpTo);
  return toRelease > 0 && (messages - backlog - purged) * 8 >= toRelease;
}

import type { Settings } from "@millrace/model";

export type Limits = Pick<Settings, "maxBacklog" | "maxBacklogBytes">;

/** What a trim knows of one stream. */
export interface StreamContents {
  readonly messages: number;
  readonly bytes: number;
  readonly lastSequence: number;
  /** The messages that are not finished. */
  readonly backlog: number;
  /** The retention consumer holds every message after this sequence, and none before. */
  readonly releasedUpTo: number;
  /** Every reader has finished all of its events up to this sequence. */
  readonly finishedUpTo: number;
}

/** A dispatcher asks for a trim each time that it has finished this much of a stream. */
export function trimInterval({ maxBacklog, maxBacklogBytes }: Limits): {
  readonly events: number;
  readonly bytes: number;
} {
  const bytes = maxBacklogBytes > 0 ? maxBacklogBytes / 16 : Number.POSITIVE_INFINITY;
  return { events: Math.ceil(maxBacklog / 8), bytes };
}

/** How many finished events may stay. `share`, from 0 to 1, is the part that storage has room for. */
export function roomForFinished(contents: StreamContents, limits: Limits, share: number): number {
  const { messages, bytes, backlog } = contents;
  const byCount = limits.maxBacklog - trimInterval(limits).events;
  // A stream's limit in bytes is shared with the backlog, which must find most of the rest free.
  const fitting = limits.maxBacklogBytes / (bytes / messages);
  const byBytes = limits.maxBacklogBytes > 0 ? (fitting - backlog) / 4 : byCount;
  return Math.max(0, Math.floor(Math.min(byCount, byBytes, (messages - backlog) * share)));
}

/** The sequence up to which finished events must go to leave `room` of them. Zero if they fit. */
export function crowdedUpTo(contents: StreamContents, room: number): number {
  const { messages, backlog, lastSequence, releasedUpTo, finishedUpTo } = contents;
  const excess = messages - backlog - room;
  if (excess <= 0) return 0;
  const oldest = Math.min(releasedUpTo + excess, lastSequence);
  // Past an unfinished event nothing says where the finished ones lie, so only the newest stay.
  return room > 0 && oldest <= finishedUpTo ? oldest : Math.max(oldest, lastSequence - room);
}

/**
 * Whether to remove the finished events that lie behind an unfinished one, up to `expiredUpTo`.
 * That means releasing the unfinished ones too, each of which then costs a sync when it finishes.
 * So a long backlog with a few finished events among it is left to the purge that comes later.
 */
export function isWorthReleasing(contents: StreamContents, expiredUpTo: number): boolean {
  const { messages, backlog, releasedUpTo, finishedUpTo } = contents;
  const purged = Math.max(finishedUpTo - releasedUpTo, 0);
  const toRelease = expiredUpTo - Math.max(releasedUpTo, finishedUpTo);
  return toRelease > 0 && (messages - backlog - purged) * 8 >= toRelease;
}

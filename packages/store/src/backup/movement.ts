/*
 * An event moves by being stored in one stream, and then acknowledged or removed in another. So a
 * copy that is made one stream at a time can miss an event only if something was acknowledged or
 * removed meanwhile. A backup reads the mesh's state before and after its copy to rule that out.
 */

export interface ReaderMark {
  /** Redeliveries count too. */
  readonly deliveries: number;
  readonly deliveredUpTo: number;
  readonly unacknowledged: number;
  readonly backlog: number;
  readonly finishedUpTo: number;
  readonly isInMemory: boolean;
}

export interface StreamMark {
  readonly messages: number;
  /** How many messages the stream has ever removed. Zero for a stream where that is no movement. */
  readonly removed: number;
  readonly readers: ReadonlyMap<string, ReaderMark>;
}

export interface MeshMark {
  /** Replaced whenever a spec or a setting changes. */
  readonly edition: object;
  /** Rises with each change of a binding, and with each event that is cancelled or erased. */
  readonly floorsVersion: number;
  readonly streams: ReadonlyMap<string, StreamMark>;
  /**
   * A stream that NATS has listed, and then not found. It may have been deleted, but a cluster's node
   * that is catching up gives the same answer. So it must not simply be left out.
   */
  readonly missing?: string;
}

const EDITED = "resources were changed";

/** Says what has happened between two marks that a copy could have missed, if anything has. */
export function movementBetween(before: MeshMark, after: MeshMark): string | undefined {
  if (before.edition !== after.edition || !haveSameKeys(before.streams, after.streams)) {
    return EDITED;
  }
  const missing = before.missing ?? after.missing;
  if (missing) return `NATS did not find the stream ${missing}`;
  if (before.floorsVersion !== after.floorsVersion) {
    return `${EDITED}, or events were cancelled or erased`;
  }
  for (const [name, earlier] of before.streams) {
    const later = after.streams.get(name) ?? earlier;
    if (!haveSameKeys(earlier.readers, later.readers)) return EDITED;
    if (earlier.removed !== later.removed) return "events or dead letters were moved or removed";
    for (const [reader, mark] of earlier.readers) {
      if (mayHaveAcked(mark, later.readers.get(reader) ?? mark)) return "a delivery was finished";
    }
  }
  return undefined;
}

/** A pull that was already open can still bring events, and that alone is no movement. */
function mayHaveAcked(before: ReaderMark, after: ReaderMark): boolean {
  const added = after.unacknowledged - before.unacknowledged;
  const onlyRedelivered = after.deliveredUpTo === before.deliveredUpTo && added === 0;
  const onlyDelivered = added >= 0 && added === after.deliveries - before.deliveries;
  return !onlyRedelivered && !onlyDelivered;
}

function haveSameKeys(a: ReadonlyMap<string, unknown>, b: ReadonlyMap<string, unknown>): boolean {
  return a.size === b.size && [...a.keys()].every((key) => b.has(key));
}

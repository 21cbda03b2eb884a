/**
 * A summary tells which batches, in a stretch of the log, hold which keys. It is a sorted list of
 * 32-bit entries. Each has the first 22 bits of a key, and in the other 10 a batch's distance from
 * the start of the stretch. So a million runs with three keys each take 12 MB to look through.
 */

import type { HeaderList, Message } from "@millrace/events";
import { headerCount } from "../nats/headers.ts";

/** The most sequences of the log that one summary covers. */
export const STRETCH = 2 ** 10;
const ENTRY_BYTES = 4;
/** A summary takes no further batch once it has this many entries, counting repeats. */
const ENTRIES_MAX = 2 ** 16;

const FROM = "Millrace-From";
const TO = "Millrace-To";
const LAST_STORED = "Millrace-Last-Stored";

/** The part of the log that a summary covers. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
  /** When the batch at `to` was stored. */
  readonly lastStoredAtMs: number;
}

function entryOf(key: number, distance: number): number {
  return key - (key % STRETCH) + distance;
}

/** Makes one summary from batches that are added in the log's order. */
export class SummaryBuilder {
  /** Repeats are dropped after sorting, which costs less than a Set. */
  readonly #entries: number[] = [];
  #stretch: Stretch | undefined;

  get isEmpty(): boolean {
    return this.#stretch === undefined;
  }

  hasRoomFor(sequence: number): boolean {
    const from = this.#stretch?.from ?? sequence;
    return sequence - from < STRETCH && this.#entries.length < ENTRIES_MAX;
  }

  add(sequence: number, storedAtMs: number, keys: Iterable<number>): void {
    const from = this.#stretch?.from ?? sequence;
    this.#stretch = { from, to: sequence, lastStoredAtMs: storedAtMs };
    for (const key of keys) this.#entries.push(entryOf(key, sequence - from));
  }

  build(): Message {
    const { from = 0, to = 0, lastStoredAtMs = 0 } = this.#stretch ?? {};
    const sorted = new Uint32Array(this.#entries).sort();
    const distinct = sorted.filter((entry, index) => entry !== sorted[index - 1]);
    const body = Buffer.alloc(distinct.length * ENTRY_BYTES);
    distinct.forEach((entry, index) => body.writeUInt32LE(entry, index * ENTRY_BYTES));
    const headers: HeaderList = [
      [FROM, String(from)],
      [TO, String(to)],
      [LAST_STORED, String(lastStoredAtMs)],
    ];
    return { headers, body };
  }
}

export function stretchOf(headers: HeaderList): Stretch {
  return {
    from: headerCount(headers, FROM),
    to: headerCount(headers, TO),
    lastStoredAtMs: headerCount(headers, LAST_STORED),
  };
}

/** The sequences of the batches that may hold `key`. None that does is missing. */
export function batchesWith(key: number, { from }: Stretch, body: Uint8Array): number[] {
  const view = new DataView(body.buffer, body.byteOffset, body.byteLength);
  const count = Math.floor(body.byteLength / ENTRY_BYTES);
  const entryAt = (index: number): number => view.getUint32(index * ENTRY_BYTES, true);
  const lowest = entryOf(key, 0);

  let [first, end] = [0, count];
  while (first < end) {
    const middle = (first + end) >>> 1;
    if (entryAt(middle) < lowest) first = middle + 1;
    else end = middle;
  }
  const sequences: number[] = [];
  for (let index = first; index < count && entryAt(index) < lowest + STRETCH; index++) {
    sequences.push(from + entryAt(index) - lowest);
  }
  return sequences;
}

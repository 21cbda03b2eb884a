import type { Message } from "@millrace/events";
import { BatchEncoder, type HistoryRecord } from "./records.ts";
import { Tallies } from "./tally.ts";

/** A batch holds this many records and outputs together, which makes about 150 KB. */
const FULL_WEIGHT = 1_000;

/** One message of history's log, while it is being filled. */
export class Batch {
  readonly #encoder = new BatchEncoder();
  readonly #tallies = new Tallies();
  #records = 0;
  #outputs = 0;

  get records(): number {
    return this.#records;
  }

  get isFull(): boolean {
    return this.#records + this.#outputs >= FULL_WEIGHT;
  }

  add(record: HistoryRecord): void {
    this.#encoder.add(record);
    this.#tallies.add(record);
    this.#records++;
    this.#outputs += record.outputs.length;
  }

  toMessage(): Message {
    return { headers: [this.#tallies.header], body: this.#encoder.encode() };
  }
}

/** Adds a record to the last of the batches, or to a new one if that is full. */
export function addToLast(batches: Batch[], record: HistoryRecord): void {
  let last = batches.at(-1);
  if (last === undefined || last.isFull) {
    last = new Batch();
    batches.push(last);
  }
  last.add(record);
}

import { coalesce, type Log, RepeatedWarning } from "@millrace/runtime";
import { DETAIL_BYTES } from "../dead-letters/letter.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { causeOf, publish } from "../nats/publish.ts";
import { RUN } from "../publish/runs.ts";
import { encodeBatch, type HistoryRecord } from "./records.ts";
import { tallyHeaderOf } from "./tally.ts";

const FLUSH_MS = 200;
/** A batch holds this many records and outputs together, which makes about 150 KB. */
const BATCH_WEIGHT = 1_000;
/** While NATS is away, this many records wait. Later ones are dropped. */
const WAITING_MAX = 20_000;
/** Each response is a message of its own, and costs a disk sync. */
const RESPONSES_PER_FLUSH = 200;

/**
 * Gathers this process's records, and appends them to history's log five times a second. No
 * delivery depends on a record, so records are dropped when they cannot be stored.
 */
export class LogWriter {
  readonly #jetStream: JetStream;
  readonly #warning: RepeatedWarning;
  #waiting: HistoryRecord[] = [];
  #responses = new Map<HistoryRecord, Uint8Array>();
  #timer: NodeJS.Timeout | undefined;

  /** Resolves once the records that were added before the call are stored, or could not be. */
  readonly flush = coalesce(() => this.#flush());

  constructor(jetStream: JetStream, log: Log) {
    this.#jetStream = jetStream;
    this.#warning = new RepeatedWarning(log);
  }

  /** A `response` may quote the event. It is stored apart from the record, so it can be erased. */
  add(record: HistoryRecord, response?: Uint8Array): void {
    if (this.#waiting.length >= WAITING_MAX) return this.#warn("NATS does not take them in time");
    this.#waiting.push(record);
    if (response?.length && this.#responses.size < RESPONSES_PER_FLUSH) {
      // A copy, so that a large response is not kept alive by its first bytes.
      this.#responses.set(record, Buffer.from(response.subarray(0, DETAIL_BYTES)));
    }
    this.#flushLater();
  }

  #flushLater(): void {
    this.#timer ??= setTimeout(() => void this.flush(), FLUSH_MS).unref();
  }

  async #flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waiting.length === 0) return;
    if (!this.#jetStream.client.connected) return this.#flushLater();

    const [waiting, responses] = [this.#waiting, this.#responses];
    this.#waiting = [];
    this.#responses = new Map();
    const completed = new Map<HistoryRecord, HistoryRecord>();
    await Promise.all(
      [...responses].map(async ([record, response]) => {
        completed.set(record, await this.#withResponse(record, response));
      }),
    );
    const records = waiting.map((record) => completed.get(record) ?? record);
    await Promise.all(batchesOf(records).map((batch) => this.#append(batch)));
  }

  async #withResponse(record: HistoryRecord, body: Uint8Array): Promise<HistoryRecord> {
    const { client, layout } = this.#jetStream;
    const message = { headers: [[RUN, record.run]] as const, body };
    const result = await publish(client, layout.historySubject("responses"), message);
    if (result.kind !== "stored") return record;
    return { ...record, particulars: { ...record.particulars, response: result.sequence } };
  }

  async #append(records: readonly HistoryRecord[]): Promise<void> {
    const { client, layout } = this.#jetStream;
    const message = { headers: [tallyHeaderOf(records)], body: encodeBatch(records) };
    const result = await publish(client, layout.historySubject("records"), message);
    if (result.kind === "stored") return;
    if (result.kind !== "unavailable") return this.#warn(causeOf(result));
    // The batch may have been stored all the same. Readers drop a record that they meet twice.
    for (const record of records) this.add(record);
  }

  #warn(cause: string): void {
    this.#warning.warn(`some attempts are missing from history, as ${cause}`);
  }
}

function batchesOf(records: readonly HistoryRecord[]): HistoryRecord[][] {
  const batches: HistoryRecord[][] = [];
  let weight = BATCH_WEIGHT;
  for (const record of records) {
    if (weight >= BATCH_WEIGHT) {
      batches.push([]);
      weight = 0;
    }
    batches.at(-1)?.push(record);
    weight += 1 + record.outputs.length;
  }
  return batches;
}

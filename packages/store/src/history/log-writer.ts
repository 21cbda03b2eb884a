import { coalesce, type Log, RepeatedWarning } from "@millrace/runtime";
import { DETAIL_BYTES } from "../dead-letters/letter.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { causeOf, publish } from "../nats/publish.ts";
import { RUN } from "../publish/runs.ts";
import { addToLast, type Batch } from "./batch.ts";
import type { HistoryRecord } from "./records.ts";

const FLUSH_MS = 200;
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
  /** Records are encoded as they come, since thousands that wait as objects slow garbage collection. */
  #batches: Batch[] = [];
  /** A record cannot be encoded until its response is stored. Later ones wait here too, in order. */
  #unencoded: HistoryRecord[] = [];
  #waitingRecords = 0;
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
    if (!this.#admit(1)) return;
    if (response?.length && this.#responses.size < RESPONSES_PER_FLUSH) {
      // A copy, so that a large response is not kept alive by its first bytes.
      this.#responses.set(record, Buffer.from(response.subarray(0, DETAIL_BYTES)));
    }
    if (this.#responses.size > 0) this.#unencoded.push(record);
    else addToLast(this.#batches, record);
  }

  /** Counts records as waiting for the next flush, unless too many wait already. */
  #admit(records: number): boolean {
    if (this.#waitingRecords >= WAITING_MAX) {
      this.#warn("NATS does not take them in time");
      return false;
    }
    this.#waitingRecords += records;
    this.#flushLater();
    return true;
  }

  #flushLater(): void {
    this.#timer ??= setTimeout(() => void this.flush(), FLUSH_MS).unref();
  }

  async #flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waitingRecords === 0) return;
    if (!this.#jetStream.client.connected) return this.#flushLater();

    const [batches, unencoded, responses] = [this.#batches, this.#unencoded, this.#responses];
    this.#waitingRecords = 0;
    this.#batches = [];
    this.#unencoded = [];
    this.#responses = new Map();
    const completed = new Map<HistoryRecord, HistoryRecord>();
    await Promise.all(
      [...responses].map(async ([record, response]) => {
        completed.set(record, await this.#withResponse(record, response));
      }),
    );
    for (const record of unencoded) addToLast(batches, completed.get(record) ?? record);
    await Promise.all(batches.map((batch) => this.#append(batch)));
  }

  async #withResponse(record: HistoryRecord, body: Uint8Array): Promise<HistoryRecord> {
    const { client, layout } = this.#jetStream;
    const message = { headers: [[RUN, record.run]] as const, body };
    const result = await publish(client, layout.historySubject("responses"), message);
    if (result.kind !== "stored") return record;
    return { ...record, particulars: { ...record.particulars, response: result.sequence } };
  }

  async #append(batch: Batch): Promise<void> {
    const { client, layout } = this.#jetStream;
    const result = await publish(client, layout.historySubject("records"), batch.toMessage());
    if (result.kind === "stored") return;
    if (result.kind !== "unavailable") return this.#warn(causeOf(result));
    // The batch is sent again whole, and may have been stored all the same. Readers drop a record
    // that they meet twice.
    if (this.#admit(batch.records)) this.#batches.push(batch);
  }

  #warn(cause: string): void {
    this.#warning.warn(`some attempts are missing from history, as ${cause}`);
  }
}

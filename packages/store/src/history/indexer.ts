import type { StreamInfo } from "@nats-io/jetstream";
import { callApi } from "../nats/api-request.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { publish } from "../nats/publish.ts";
import { readMessage } from "../streams/messages.ts";
import { scan } from "../streams/scan.ts";
import { keysOfRecord } from "./keys.ts";
import { decodeBatch } from "./records.ts";
import { historyInfoOf } from "./streams.ts";
import { STRETCH, type Stretch, SummaryBuilder, stretchOf } from "./summary.ts";

/** Every lookup reads the part of the log that has no summary yet. This bounds that part. */
const UNSUMMARIZED_BYTES = 512 * 1024;

/** What the newest summary covers. Undefined if there is none. */
async function lastStretchOf(
  jetStream: JetStream,
  { config, state }: StreamInfo,
): Promise<Stretch | undefined> {
  const last = state.messages > 0 && (await readMessage(jetStream, config.name, state.last_seq));
  return last ? stretchOf(last.headers ?? []) : undefined;
}

/** A loop, since `flatMap` takes several times as long, and every record passes through here. */
function keysOfBatch(body: Uint8Array): number[] {
  const keys: number[] = [];
  for (const record of decodeBatch(body)) {
    for (const key of keysOfRecord(record)) keys.push(key);
  }
  return keys;
}

/**
 * Appends summaries of the log to the index. Every gateway does this. Each summary is stored on the
 * condition that the index has not grown meanwhile, so only one of them succeeds.
 */
export class Indexer {
  readonly #jetStream: JetStream;
  /** The log as it was when this process last brought the index up to date. */
  #done = { epoch: -1, sequence: 0 };
  #lastBytes = 0;
  #newBytes = 0;

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  /** Cheap while the log has grown little, and so safe to call often. */
  async follow(log: StreamInfo): Promise<void> {
    const { epoch } = this.#jetStream.client;
    const { bytes, last_seq } = log.state;
    this.#newBytes += Math.max(0, bytes - this.#lastBytes);
    this.#lastBytes = bytes;
    const isFar = this.#newBytes >= UNSUMMARIZED_BYTES || last_seq - this.#done.sequence >= STRETCH;
    if (!isFar && epoch === this.#done.epoch) return;

    await this.#catchUp(log);
    this.#done = { epoch, sequence: last_seq };
    this.#newBytes = 0;
  }

  async #catchUp(log: StreamInfo): Promise<void> {
    const jetStream = this.#jetStream;
    const index = await historyInfoOf(jetStream, "index");
    if (index === undefined) return;
    let last = await lastStretchOf(jetStream, index);
    if (last && (await this.#isRolledBack(log, last))) {
      await callApi(jetStream, `STREAM.PURGE.${index.config.name}`);
      last = undefined;
    }

    let expected = index.state.last_seq;
    const from = Math.max((last?.to ?? 0) + 1, log.state.first_seq);
    for await (const summary of this.#summariesFrom(log, from)) {
      const { headers, body } = summary.build();
      const condition = ["Nats-Expected-Last-Sequence", String(expected++)] as const;
      const subject = jetStream.layout.historySubject("summaries");
      const message = { headers: [...headers, condition], body };
      if ((await publish(jetStream.client, subject, message)).kind !== "stored") return;
    }
  }

  /** A log that has lost writes gives their sequences to new batches, which the index would hide. */
  async #isRolledBack(log: StreamInfo, { to, lastStoredAtMs }: Stretch): Promise<boolean> {
    if (to < log.state.first_seq) return false;
    const batch = await readMessage(this.#jetStream, log.config.name, to);
    return batch?.storedAtMs !== lastStoredAtMs;
  }

  async *#summariesFrom(log: StreamInfo, from: number): AsyncGenerator<SummaryBuilder> {
    const pages = scan(this.#jetStream, {
      stream: log.config.name,
      subjects: [this.#jetStream.layout.historySubject("records")],
      from,
      to: log.state.last_seq,
      headersOnly: false,
    });
    let summary = new SummaryBuilder();
    for await (const page of pages) {
      for (const { sequence, storedAtMs, body } of page) {
        if (!summary.hasRoomFor(sequence)) {
          yield summary;
          summary = new SummaryBuilder();
        }
        summary.add(sequence, storedAtMs, keysOfBatch(body));
      }
    }
    if (!summary.isEmpty) yield summary;
  }
}

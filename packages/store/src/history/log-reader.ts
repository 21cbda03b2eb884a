import type { StreamInfo } from "@nats-io/jetstream";
import type { Delivered } from "../nats/delivered.ts";
import { headerValue } from "../nats/headers.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { HistoryContent } from "../nats/layout.ts";
import { RUN } from "../publish/runs.ts";
import { deleteMessage, readMessage } from "../streams/messages.ts";
import { scan } from "../streams/scan.ts";
import { serverTimeOf, storedUpTo } from "../streams/time-search.ts";
import { keysOfRecord } from "./keys.ts";
import { decodeBatch, type HistoryRecord } from "./records.ts";
import { historyInfoOf } from "./streams.ts";
import { batchesWith, stretchOf } from "./summary.ts";
import { type Tally, tallyIn } from "./tally.ts";

/** Records that a lookup has found. */
export interface Found {
  readonly records: readonly HistoryRecord[];
  /** Whatever the lookup finds next was recorded no later than this. */
  readonly frontierMs: number;
}

interface StoredResponse {
  readonly sequence: number;
  readonly run: string;
  readonly text: string;
}

const BATCHES_AT_ONCE = 16;
/** A search by time need not be exact here, since starting a little early only costs a few reads. */
const ROUGHLY = { steps: 8 };

/** Reads history's log. */
export class LogReader {
  readonly #jetStream: JetStream;

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  /** Finds the records that have any of these keys, from the newest batch back to `sinceMs`. */
  async *lookUp(keys: ReadonlySet<number>, sinceMs = 0): AsyncGenerator<Found> {
    const log = await historyInfoOf(this.#jetStream, "history");
    if (!log?.state.messages) return;
    const wantedIn = (body: Uint8Array): HistoryRecord[] =>
      decodeBatch(body).filter((record) => keysOfRecord(record).some((key) => keys.has(key)));
    const { candidates, summarizedUpTo } = await this.#consultIndex(keys, sinceMs);

    const recent: Found[] = [];
    for await (const page of this.#scan(log, "records", summarizedUpTo + 1, false)) {
      for (const { body, storedAtMs } of page) {
        recent.push({ records: wantedIn(body), frontierMs: storedAtMs });
      }
    }
    yield* recent.filter(({ records }) => records.length > 0).reverse();

    const newestFirst = [...candidates].sort((a, b) => b - a);
    for (let at = 0; at < newestFirst.length; at += BATCHES_AT_ONCE) {
      const reads = newestFirst
        .slice(at, at + BATCHES_AT_ONCE)
        .map((sequence) => readMessage(this.#jetStream, log.config.name, sequence));
      for (const batch of await Promise.all(reads)) {
        if (batch === undefined || batch.storedAtMs < sinceMs) continue;
        yield { records: wantedIn(batch.body), frontierMs: batch.storedAtMs };
      }
    }
  }

  /** Records from before this time have been removed. Zero if none ever was. */
  async keptSinceMs(): Promise<number> {
    const log = await historyInfoOf(this.#jetStream, "history");
    if (log === undefined || log.state.first_seq <= 1) return 0;
    return log.state.messages > 0 ? Date.parse(log.state.first_ts) : serverTimeOf(log);
  }

  async responseAt(sequence: number, run: string): Promise<string | undefined> {
    const { layout } = this.#jetStream;
    const stored = await readMessage(
      this.#jetStream,
      layout.historyStreamName("history"),
      sequence,
    );
    // A server that has lost writes gives their sequences to other messages.
    const isOwn = stored && headerValue(stored.headers ?? [], RUN) === run;
    return isOwn ? new TextDecoder().decode(stored.body) : undefined;
  }

  /** One reader's tally from each batch since a time, with the time of that batch. */
  async *tallies(uid: string, sinceMs: number): AsyncGenerator<[timeMs: number, tally: Tally]> {
    const log = await historyInfoOf(this.#jetStream, "history");
    if (!log?.state.messages) return;
    const from = (await storedUpTo(this.#jetStream, log, sinceMs)) + 1;
    for await (const page of this.#scan(log, "records", from, true)) {
      for (const { headers = [], storedAtMs } of page) {
        const tally = tallyIn(headers, uid);
        if (tally) yield [storedAtMs, tally];
      }
    }
  }

  /** Pages of all the failures' responses. It does not ask the records, which a crash can lose. */
  async *responses(): AsyncGenerator<StoredResponse[]> {
    const log = await historyInfoOf(this.#jetStream, "history");
    if (!log?.state.messages) return;
    for await (const page of this.#scan(log, "responses", 1, false)) {
      yield page.map(({ sequence, headers = [], body }) => ({
        sequence,
        run: headerValue(headers, RUN) ?? "",
        text: new TextDecoder().decode(body),
      }));
    }
  }

  eraseResponse(sequence: number): Promise<void> {
    const stream = this.#jetStream.layout.historyStreamName("history");
    return deleteMessage(this.#jetStream, stream, sequence, { overwrite: true });
  }

  async #consultIndex(
    keys: ReadonlySet<number>,
    sinceMs: number,
  ): Promise<{ candidates: Set<number>; summarizedUpTo: number }> {
    const candidates = new Set<number>();
    let summarizedUpTo = 0;
    const index = await historyInfoOf(this.#jetStream, "index");
    if (!index?.state.messages) return { candidates, summarizedUpTo };

    // A summary is stored after its batches. The last one is always read, to learn where it ends.
    const older = await storedUpTo(this.#jetStream, index, sinceMs - 1, ROUGHLY);
    const from = Math.min(older + 1, index.state.last_seq);
    for await (const page of this.#scan(index, "summaries", from, false)) {
      for (const { headers = [], body } of page) {
        const stretch = stretchOf(headers);
        summarizedUpTo = stretch.to;
        for (const key of keys) {
          for (const sequence of batchesWith(key, stretch, body)) candidates.add(sequence);
        }
      }
    }
    return { candidates, summarizedUpTo };
  }

  #scan(
    { config, state }: StreamInfo,
    content: HistoryContent,
    from: number,
    headersOnly: boolean,
  ): AsyncGenerator<Delivered[]> {
    return scan(this.#jetStream, {
      stream: config.name,
      subjects: [this.#jetStream.layout.historySubject(content)],
      from: Math.max(from, state.first_seq),
      to: state.last_seq,
      headersOnly,
    });
  }
}

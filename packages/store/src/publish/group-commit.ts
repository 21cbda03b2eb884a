import { setImmediate as nextTurn } from "node:timers/promises";
import type { NatsClient } from "../nats/client.ts";
import {
  type Duplicate,
  type Published,
  publishWithId,
  REQUEST_FAILURES,
} from "../nats/publish.ts";
import { publishBatch, type Write } from "../nats/publish-batch.ts";
import { WriteQueue } from "./write-queue.ts";

type Result = Published | Duplicate;

interface QueuedWrite extends Write {
  readonly resolve: (result: Result) => void;
}

/** An atomic batch costs the server four disk syncs and a folder. Fewer writes go one by one. */
const MIN_BATCH_WRITES = 8;
/** After a batch, the next one waits up to `GATHER_MS` to grow to this size. */
const TARGET_BATCH_WRITES = 56;
const GATHER_MS = 15;

/**
 * Gathers the writes that arrive while a stream is busy with earlier ones, and stores them as one
 * atomic batch. Writes keep their order. On a quiet stream, each write is sent at once.
 */
export class GroupCommit {
  readonly #client: NatsClient;
  /** The queued writes of each stream that is being written to. */
  readonly #queues = new Map<string, WriteQueue<QueuedWrite>>();

  constructor(client: NatsClient) {
    this.#client = client;
  }

  /** Queues a write. `stream` is any key for its stream: writes with one key may share a batch. */
  publish(stream: string, { subject, message, id }: Write): Promise<Result> {
    return new Promise((resolve) => {
      const queue = this.#queues.get(stream) ?? this.#startQueue(stream);
      queue.push({ subject, message, id, resolve });
    });
  }

  #startQueue(stream: string): WriteQueue<QueuedWrite> {
    const queue = new WriteQueue<QueuedWrite>();
    this.#queues.set(stream, queue);
    void this.#drainQueue(stream, queue);
    return queue;
  }

  /** Each group begins at the end of a turn of the event loop, and so has all the writes of that turn. */
  async #drainQueue(stream: string, queue: WriteQueue<QueuedWrite>): Promise<void> {
    await nextTurn();
    while (queue.length > 0) {
      const results = await this.#commit(queue.takeGroup());
      // After a timeout, fail the queued writes too. Otherwise each group would wait out its own.
      if (results.includes(REQUEST_FAILURES.timeout)) {
        for (const { resolve } of queue.takeAll()) resolve(REQUEST_FAILURES.timeout);
      }
      if (results.length >= MIN_BATCH_WRITES) await gather(queue, results.length + queue.length);
      await nextTurn();
    }
    this.#queues.delete(stream);
  }

  async #commit(group: readonly QueuedWrite[]): Promise<Result[]> {
    const batch =
      group.length >= MIN_BATCH_WRITES ? await publishBatch(this.#client, group) : undefined;
    if (batch === undefined) return Promise.all(group.map((write) => this.#commitAlone(write)));
    return group.map(({ resolve }, index) => {
      const result = resultInBatch(batch, group.length - 1 - index);
      resolve(result);
      return result;
    });
  }

  async #commitAlone({ subject, message, id, resolve }: QueuedWrite): Promise<Result> {
    const result = await publishWithId(this.#client, subject, message, id);
    resolve(result);
    return result;
  }
}

/**
 * Waits briefly for the next batch to fill, since writers that were just answered usually write
 * again at once. It waits for no more writes than there were writers.
 */
function gather(queue: WriteQueue<QueuedWrite>, writers: number): Promise<void> {
  return queue.growTo(Math.min(writers, TARGET_BATCH_WRITES), GATHER_MS);
}

function resultInBatch(batch: Published, fromLast: number): Published {
  return batch.kind === "stored" ? { kind: "stored", sequence: batch.sequence - fromLast } : batch;
}

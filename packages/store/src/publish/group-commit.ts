import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { MIB } from "@millrace/model";
import { publishBatch, type Write } from "../nats/publish-batch.ts";
import type { NatsClient } from "../nats/client.ts";
import {
  type Duplicate,
  type Published,
  publishWithId,
  REQUEST_FAILURES,
} from "../nats/publish.ts";

type Result = Published | Duplicate;

interface QueuedWrite extends Write {
  readonly resolve: (result: Result) => void;
}

/** A batch costs the server four syncs and a folder, which fewer messages than this do not repay. */
const MIN_BATCH_WRITES = 8;
const MAX_BATCH_WRITES = 256;
/** After a batch, the next group waits a moment to grow to this. */
const TARGET_BATCH_WRITES = 56;
const GATHER_MS = 15;
/** A batch is written twice, so large messages gain nothing from one. */
const MAX_BATCH_BYTES = MIB;

/**
 * Gathers the writes that come while a stream is busy with earlier ones, and stores them with one
 * commit. Writes keep their order, and on a quiet stream each goes at once.
 */
export class GroupCommit {
  readonly #client: NatsClient;
  /** For each stream that is being written to. */
  readonly #queues = new Map<string, QueuedWrite[]>();

  constructor(client: NatsClient) {
    this.#client = client;
  }

  /** Writes with the same `stream`, which can be any name for it, may be committed together. */
  publish(stream: string, { subject, message, id }: Write): Promise<Result> {
    return new Promise((resolve) => {
      const waiting = { subject, message, id, resolve };
      const queue = this.#queues.get(stream);
      if (queue) queue.push(waiting);
      else void this.#drainQueue(stream, [waiting]);
    });
  }

  async #drainQueue(stream: string, queue: QueuedWrite[]): Promise<void> {
    this.#queues.set(stream, queue);
    await nextTurn();
    while (queue.length > 0) {
      const results = await this.#commit(queue.splice(0, groupSize(queue)));
      // Or each group behind this one would wait out a timeout of its own.
      if (results.includes(REQUEST_FAILURES.timeout)) {
        for (const { resolve } of queue.splice(0)) resolve(REQUEST_FAILURES.timeout);
      }
      await (results.length >= MIN_BATCH_WRITES
        ? gather(queue, results.length + queue.length)
        : nextTurn());
    }
    this.#queues.delete(stream);
  }

  async #commit(group: readonly QueuedWrite[]): Promise<Result[]> {
    const batch =
      group.length >= MIN_BATCH_WRITES ? await publishBatch(this.#client, group) : undefined;
    const results = group.map(async ({ subject, message, id, resolve }, index) => {
      const result = batch
        ? resultInBatch(batch, group.length - 1 - index)
        : await publishWithId(this.#client, subject, message, id);
      resolve(result);
      return result;
    });
    return Promise.all(results);
  }
}

/** Those that were just answered mostly come straight back. It waits for no more than there were. */
async function gather(queue: readonly QueuedWrite[], writers: number): Promise<void> {
  const deadline = performance.now() + GATHER_MS;
  while (queue.length < Math.min(writers, TARGET_BATCH_WRITES) && performance.now() < deadline)
    await sleep(1);
}

function groupSize(queue: readonly QueuedWrite[]): number {
  let bytes = 0;
  const overflowing = queue.findIndex(
    ({ message }, index) =>
      index === MAX_BATCH_WRITES || (bytes += message.body.length) > MAX_BATCH_BYTES,
  );
  return overflowing === -1 ? queue.length : Math.max(overflowing, 1);
}

function resultInBatch(batch: Published, fromLast: number): Published {
  return batch.kind === "stored" ? { kind: "stored", sequence: batch.sequence - fromLast } : batch;
}

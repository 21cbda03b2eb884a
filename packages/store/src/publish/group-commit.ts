import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { MIB } from "@millrace/model";
import { publishBatch, type Write } from "../nats/publish-batch.ts";
import type { NatsClient } from "../nats/client.ts";
import { type Duplicate, type Published, publishWithId, REQUEST_FAILURES } from "../nats/publish.ts";

type Result = Published | Duplicate;

interface Waiting extends Write {
  readonly settle: (result: Result) => void;
}

/** A batch costs the server four syncs and a folder, which fewer messages than this do not repay. */
const FEWEST = 8;
const MOST = 256;
/** After a batch, the next group waits a moment to grow to this. */
const ENOUGH = 56;
const GATHER_MS = 15;
/** A batch is written twice, so large messages gain nothing from one. */
const MOST_BYTES = MIB;

/**
 * Gathers the writes that come while a stream is busy with earlier ones, and stores them with one
 * commit. Writes keep their order, and on a quiet stream each goes at once.
 */
export class GroupCommit {
  readonly #client: NatsClient;
  /** For each stream that is being written to. */
  readonly #queues = new Map<string, Waiting[]>();

  constructor(client: NatsClient) {
    this.#client = client;
  }

  /** Writes with the same `stream`, which can be any name for it, may be committed together. */
  publish(stream: string, { subject, message, id }: Write): Promise<Result> {
    return new Promise((settle) => {
      const waiting = { subject, message, id, settle };
      const queue = this.#queues.get(stream);
      if (queue) queue.push(waiting);
      else void this.#workThrough(stream, [waiting]);
    });
  }

  async #workThrough(stream: string, queue: Waiting[]): Promise<void> {
    this.#queues.set(stream, queue);
    await nextTurn();
    while (queue.length > 0) {
      const results = await this.#commit(queue.splice(0, groupSize(queue)));
      // Or each group behind this one would wait out a timeout of its own.
      if (results.includes(REQUEST_FAILURES.timeout)) {
        for (const { settle } of queue.splice(0)) settle(REQUEST_FAILURES.timeout);
      }
      await (results.length >= FEWEST ? gather(queue, results.length + queue.length) : nextTurn());
    }
    this.#queues.delete(stream);
  }

  async #commit(group: readonly Waiting[]): Promise<Result[]> {
    const batch = group.length >= FEWEST ? await publishBatch(this.#client, group) : undefined;
    const results = group.map(async ({ subject, message, id, settle }, index) => {
      const result = batch
        ? shareOf(batch, group.length - 1 - index)
        : await publishWithId(this.#client, subject, message, id);
      settle(result);
      return result;
    });
    return Promise.all(results);
  }
}

/** Those that were just answered mostly come straight back. It waits for no more than there were. */
async function gather(queue: readonly Waiting[], writers: number): Promise<void> {
  const deadline = performance.now() + GATHER_MS;
  while (queue.length < Math.min(writers, ENOUGH) && performance.now() < deadline) await sleep(1);
}

function groupSize(queue: readonly Waiting[]): number {
  let bytes = 0;
  const overflowing = queue.findIndex(
    ({ message }, index) => index === MOST || (bytes += message.body.length) > MOST_BYTES,
  );
  return overflowing === -1 ? queue.length : Math.max(overflowing, 1);
}

function shareOf(batch: Published, fromLast: number): Published {
  return batch.kind === "stored" ? { kind: "stored", sequence: batch.sequence - fromLast } : batch;
}

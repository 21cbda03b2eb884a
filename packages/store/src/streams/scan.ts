import { setTimeout as sleep } from "node:timers/promises";
import { AckPolicy, type ConsumerInfo, DeliverPolicy } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { getMessage } from "../nats/api-request.ts";
import { type Delivered, isStatus, readDelivered } from "../nats/delivered.ts";
import { isRefusal, UnavailableError } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";

export interface ScanRange {
  readonly stream: string;
  readonly subjects: readonly string[];
  readonly from: number;
  readonly to: number;
  readonly headersOnly: boolean;
}

interface Page {
  readonly messages: Delivered[];
  readonly more: boolean;
}

/** Larger pages survive V8's young generation, which doubles the memory that a long scan takes. */
const PAGE_MESSAGES = 100;
const PAGE_BYTES = 4 * 1024 * 1024;
const PAGE_TIMEOUT_MS = 10_000;
/**
 * How long a scan's consumer outlives its last pull. This is short because, for as long as that
 * consumer exists, a channel's stream keeps even the finished events that the scan has not read.
 */
const IDLE_MS = 5_000;
const END_STATUSES = new Set([404, 408]);
const NO_RESPONDERS = 503;
const PULL_AGAIN_MS = 20;
const CATCH_UP_MS = 100;
const MOST_EMPTY_READS = 50;

/** Reads part of a stream in pages of bounded size, and changes nothing in it. */
export async function* scan(jetStream: JetStream, range: ScanRange): AsyncGenerator<Delivered[]> {
  if (range.subjects.length === 0) return;
  let emptyReads = 0;
  for (let { from } = range; from <= range.to; ) {
    const next = yield* readWithOneConsumer(jetStream, { ...range, from });
    emptyReads = next === from ? emptyReads + 1 : 0;
    if (emptyReads > MOST_EMPTY_READS) {
      throw new UnavailableError("a NATS node is still catching up; try again");
    }
    if (emptyReads > 0) await sleep(CATCH_UP_MS);
    from = next;
  }
}

/**
 * Reads with one temporary consumer, and returns the sequence to continue from. It stops early if
 * the caller is so slow that the consumer may expire, or if the consumer's node lacks the rest.
 */
async function* readWithOneConsumer(
  jetStream: JetStream,
  range: ScanRange,
): AsyncGenerator<Delivered[], number> {
  const { stream, to } = range;
  const { name, num_pending, config, cluster } = await addConsumer(jetStream, range);
  // The server may limit how many messages one pull asks for.
  const pageMessages = Math.min(PAGE_MESSAGES, config.max_batch || PAGE_MESSAGES);
  try {
    let { from } = range;
    let position = 0;
    for (let more = num_pending > 0; more && from <= to; ) {
      const pulledAt = performance.now();
      const page = await readPage(jetStream, stream, name, Math.min(pageMessages, to - from + 1));
      const { messages } = page;
      if (messages.some((message) => message.position !== ++position)) {
        throw new UnavailableError("the connection to NATS broke while reading; try again");
      }
      more = page.more;
      from = (messages.at(-1)?.sequence ?? from - 1) + 1;
      const inRange = messages.filter(({ sequence }) => sequence <= to);
      if (inRange.length > 0) yield inRange;
      if (more && performance.now() - pulledAt > IDLE_MS / 2) return from;
    }
    const isCutShort = cluster && from <= to && (await leaderHolds(jetStream, { ...range, from }));
    return isCutShort ? from : to + 1;
  } finally {
    // If the deletion fails, the consumer expires by itself.
    await jetStream.manager.consumers.delete(stream, name).catch(() => undefined);
  }
}

/**
 * Whether the stream's leader has a message in the range. A consumer reads the copy of the stream on
 * its own node, and a node that has just restarted reports the end while its copy is still behind.
 */
async function leaderHolds(jetStream: JetStream, range: ScanRange): Promise<boolean> {
  const { stream, subjects, from, to } = range;
  let isHeld = false;
  await mapConcurrently(subjects, async (subject) => {
    const next = await getMessage(jetStream, stream, { seq: from, next_by_subj: subject });
    if (next && next.seq <= to) isHeld = true;
  });
  return isHeld;
}

/**
 * Creates a scan's consumer, and leaves its number of replicas to JetStream. The default is one,
 * but a stream with interest retention refuses any number except its own.
 */
async function addConsumer({ manager }: JetStream, range: ScanRange): Promise<ConsumerInfo> {
  try {
    return await manager.consumers.add(range.stream, {
      ack_policy: AckPolicy.None,
      deliver_policy: DeliverPolicy.StartSequence,
      opt_start_seq: range.from,
      filter_subjects: [...range.subjects],
      headers_only: range.headersOnly,
      inactive_threshold: nanos(IDLE_MS),
      mem_storage: true,
    });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    throw new UnavailableError(`JetStream refuses a consumer to read with: ${error.message}`);
  }
}

/** Pulls up to `batch` messages from a consumer, without waiting for new ones. */
export function readPage(
  { client, apiPrefix }: JetStream,
  stream: string,
  consumer: string,
  batch: number,
): Promise<Page> {
  return new Promise((resolve, reject) => {
    const messages: Delivered[] = [];
    const inbox = client.newInbox();
    const subscription = client.nats.subscribe(inbox, {
      // Convert each message as it comes, so that nats.js's far larger object is collected early.
      callback: (error, message) => {
        if (error) return finish();
        if (!isStatus(message)) {
          if (messages.push(readDelivered(message)) === batch) finish({ messages, more: true });
        } else if (END_STATUSES.has(message.headers?.code ?? 0)) {
          finish({ messages, more: false });
        } else if (message.headers?.code === NO_RESPONDERS) {
          // In a cluster, our node may not yet know the route to a consumer that was just created.
          pullingAgain = setTimeout(pull, PULL_AGAIN_MS);
        } else {
          finish(messages.length > 0 ? { messages, more: true } : undefined);
        }
      },
    });
    const timeout = setTimeout(finish, PAGE_TIMEOUT_MS);
    let pullingAgain: NodeJS.Timeout | undefined;
    function finish(page?: Page): void {
      clearTimeout(timeout);
      clearTimeout(pullingAgain);
      subscription.unsubscribe();
      if (page) resolve(page);
      else reject(new UnavailableError("JetStream stopped answering while reading; try again"));
    }

    const max_bytes = PAGE_BYTES + (client.nats.info?.max_payload ?? 0);
    const request = JSON.stringify({ batch, max_bytes, no_wait: true });
    function pull(): void {
      client.send(`${apiPrefix}.CONSUMER.MSG.NEXT.${stream}.${consumer}`, request, inbox);
    }
    pull();
  });
}

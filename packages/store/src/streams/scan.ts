import { AckPolicy, type ConsumerInfo, DeliverPolicy } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { type Delivered, isStatus, readDelivered } from "../nats/delivered.ts";
import { isRefusal, UnavailableError } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";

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

/** Larger pages outlive the young generation, which doubles the memory that a long scan takes. */
const PAGE_MESSAGES = 100;
const PAGE_BYTES = 4 * 1024 * 1024;
const PAGE_TIMEOUT_MS = 10_000;
/**
 * How long a scan's consumer outlives its last pull. While it lives, a channel keeps the events
 * that it has not read, also once they are delivered.
 */
const IDLE_MS = 5_000;
const END_STATUSES = new Set([404, 408]);
const NO_RESPONDERS = 503;
const PULL_AGAIN_MS = 20;

/** Reads part of a stream in pages of bounded size, and changes nothing in it. */
export async function* scan(jetStream: JetStream, range: ScanRange): AsyncGenerator<Delivered[]> {
  if (range.subjects.length === 0) return;
  for (let { from } = range; from <= range.to; ) {
    from = yield* readWithOneConsumer(jetStream, { ...range, from });
  }
}

/** Returns the sequence to go on from. It stops early if a slow reader lets the consumer expire. */
async function* readWithOneConsumer(
  jetStream: JetStream,
  range: ScanRange,
): AsyncGenerator<Delivered[], number> {
  const { stream, to } = range;
  const { name, num_pending, config } = await addConsumer(jetStream, range);
  // The server may limit a pull.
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
      from = (messages.at(-1)?.sequence ?? to) + 1;
      const inRange = messages.filter(({ sequence }) => sequence <= to);
      if (inRange.length > 0) yield inRange;
      if (more && performance.now() - pulledAt > IDLE_MS / 2) return from;
    }
    return to + 1;
  } finally {
    // It expires by itself if this fails.
    await jetStream.manager.consumers.delete(stream, name).catch(() => undefined);
  }
}

/**
 * The number of replicas is left to JetStream. It gives such a consumer a single one, except on a
 * stream with interest retention, where it refuses any number but the stream's own.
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
      // Each is read as it comes, so that the client's far larger form of it dies young.
      callback: (error, message) => {
        if (error) return finish();
        if (!isStatus(message)) {
          if (messages.push(readDelivered(message)) === batch) finish({ messages, more: true });
        } else if (END_STATUSES.has(message.headers?.code ?? 0)) {
          finish({ messages, more: false });
        } else if (message.headers?.code === NO_RESPONDERS) {
          // In a cluster, our node can hear that a consumer is made before it hears where it is.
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

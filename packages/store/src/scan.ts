import { AckPolicy, DeliverPolicy } from "@nats-io/jetstream";
import { type Msg, nanos } from "@nats-io/transport-node";
import { type Delivered, isStatus, readDelivered } from "./delivered.ts";
import { UnavailableError } from "./errors.ts";
import type { JetStream } from "./jetstream.ts";

export interface ScanRange {
  readonly stream: string;
  readonly subjects: readonly string[];
  readonly from: number;
  readonly to: number;
  readonly headersOnly: boolean;
}

const PAGE_MESSAGES = 500;
const PAGE_BYTES = 4 * 1024 * 1024;
const PAGE_TIMEOUT_MS = 10_000;
/** Long enough for a slow reader to get through one page. */
const IDLE_MS = 300_000;
const END_STATUSES = new Set([404, 408]);

/** Reads part of a stream in pages of bounded size, and changes nothing in it. */
export async function* scan(jetStream: JetStream, range: ScanRange): AsyncGenerator<Delivered[]> {
  const { stream, subjects, from, to, headersOnly } = range;
  if (subjects.length === 0 || from > to) return;

  const { consumers } = jetStream.manager;
  const { name, num_pending } = await consumers.add(stream, {
    ack_policy: AckPolicy.None,
    deliver_policy: DeliverPolicy.StartSequence,
    opt_start_seq: from,
    filter_subjects: [...subjects],
    headers_only: headersOnly,
    inactive_threshold: nanos(IDLE_MS),
    mem_storage: true,
    num_replicas: 1,
  });
  try {
    let position = 0;
    for (let more = num_pending > 0; more; ) {
      const page = await readPage(jetStream, stream, name);
      const messages = page.messages.map(readDelivered);
      if (messages.some((message) => message.position !== ++position)) {
        throw new UnavailableError("the connection to NATS broke while reading; try again");
      }
      const inRange = messages.filter(({ sequence }) => sequence <= to);
      more = page.more && inRange.length === messages.length;
      if (inRange.length > 0) yield inRange;
    }
  } finally {
    // It expires by itself if this fails.
    await consumers.delete(stream, name).catch(() => undefined);
  }
}

async function readPage(
  { link, apiPrefix }: JetStream,
  stream: string,
  consumer: string,
): Promise<{ messages: Msg[]; more: boolean }> {
  const inbox = link.newInbox();
  const subscription = link.nats.subscribe(inbox);
  const timeout = setTimeout(() => subscription.unsubscribe(), PAGE_TIMEOUT_MS);
  const max_bytes = PAGE_BYTES + (link.nats.info?.max_payload ?? 0);
  const request = JSON.stringify({ batch: PAGE_MESSAGES, max_bytes, no_wait: true });
  link.send(`${apiPrefix}.CONSUMER.MSG.NEXT.${stream}.${consumer}`, request, inbox);

  const messages: Msg[] = [];
  try {
    for await (const message of subscription) {
      if (!isStatus(message)) {
        if (messages.push(message) === PAGE_MESSAGES) return { messages, more: true };
      } else if (END_STATUSES.has(message.headers?.code ?? 0)) {
        return { messages, more: false };
      } else if (messages.length > 0) {
        return { messages, more: true };
      } else {
        break;
      }
    }
    throw new UnavailableError("JetStream stopped answering while reading; try again");
  } finally {
    clearTimeout(timeout);
    subscription.unsubscribe();
  }
}

import type { ConsumerInfo, StreamInfo } from "@nats-io/jetstream";
import { unless } from "./errors.ts";
import type { JetStream } from "./jetstream.ts";

export interface Waiting {
  readonly backlog: number;
  /** Since the oldest of them was stored in this channel. Zero when none waits. */
  readonly oldestMs: number;
}

export interface ChannelCensus extends Waiting {
  /** The events that it has ever stored. */
  readonly stored: number;
  /** By Subscription uid. An empty channel is not asked, and lists none. */
  readonly consumers: ReadonlyMap<string, Waiting>;
}

export const NONE_WAITING: Waiting = { backlog: 0, oldestMs: 0 };

const REQUESTS_AT_ONCE = 8;

/** When the first message from this sequence on, under this subject, was stored. */
type FindNext = (from: number, subject: string) => Promise<Stamp | undefined>;

interface Stamp {
  readonly subject: string;
  readonly timeMs: number;
}

/**
 * What waits in each channel, by the channel's uid. An empty channel costs one request. Any other
 * also costs a list of its consumers, and a read for each position at which some of them stand.
 */
export async function takeCensus(
  jetStream: JetStream,
  channelUids: readonly string[],
  signal: AbortSignal,
): Promise<Map<string, ChannelCensus>> {
  const census = new Map<string, ChannelCensus>();
  await inTurns(channelUids, async (uid) => {
    signal.throwIfAborted();
    const counted = await unless(["streamNotFound"], countChannel(jetStream, uid, signal));
    if (counted) census.set(uid, counted);
  });
  return census;
}

async function countChannel(
  jetStream: JetStream,
  uid: string,
  signal: AbortSignal,
): Promise<ChannelCensus> {
  const { manager, layout } = jetStream;
  const stream = await manager.streams.info(layout.channelStream(uid));
  const { messages: backlog, last_seq: stored, first_ts } = stream.state;
  const consumers = new Map<string, Waiting>();
  if (backlog === 0) return { ...NONE_WAITING, stored, consumers };

  // The server's own clock, because it stamped the messages.
  const nowMs = stream.ts === undefined ? Date.now() : Date.parse(stream.ts);
  const ageOf = (timeMs: number): number => Math.max(nowMs - timeMs, 0);
  const findNext = finder(jetStream, stream.config.name);

  for await (const consumer of manager.consumers.list(stream.config.name)) {
    signal.throwIfAborted();
    const own = consumer.num_pending + consumer.num_ack_pending;
    if (own === 0) continue;
    const oldestMs = ageOf(await oldestOf(consumer, stream, findNext));
    consumers.set(consumer.name, { backlog: own, oldestMs });
  }
  return { backlog, oldestMs: ageOf(Date.parse(first_ts)), stored, consumers };
}

/** When the consumer's oldest unsettled event was stored, or infinity if it has just gone. */
async function oldestOf(
  consumer: ConsumerInfo,
  { state }: StreamInfo,
  findNext: FindNext,
): Promise<number> {
  const { config, created } = consumer;
  const from = settledUpTo(consumer) + 1;
  const sinceBirth = (timeMs: number): number => Math.max(timeMs, Date.parse(created));
  if (from <= state.first_seq && state.num_subjects === 1) {
    return sinceBirth(Date.parse(state.first_ts));
  }

  const subjects = config.filter_subjects ?? [];
  const next = await findNext(from, ">");
  // It may be a replay that is meant for another Subscription.
  const candidates =
    next === undefined || subjects.includes(next.subject)
      ? [next]
      : await Promise.all(subjects.map((subject) => findNext(from, subject)));
  return sinceBirth(Math.min(...candidates.flatMap((each) => each?.timeMs ?? [])));
}

function settledUpTo({ ack_floor, delivered, num_ack_pending }: ConsumerInfo): number {
  if (num_ack_pending === 0) return delivered.stream_seq;
  // nats-server 2.10 gives no floor until the first event is acknowledged. Counting back over the
  // deliveries finds where the consumer began, or with retries a place before its birth.
  return ack_floor.stream_seq || Math.max(delivered.stream_seq - delivered.consumer_seq, 0);
}

/** Consumers that stand at one position share one read. */
function finder({ manager }: JetStream, stream: string): FindNext {
  const found = new Map<string, Stamp | undefined>();
  return async (seq, subject) => {
    const key = `${seq} ${subject}`;
    if (!found.has(key)) {
      const query = { seq, next_by_subj: subject };
      const message = await manager.streams.getMessage(stream, query);
      found.set(key, message ? { subject: message.subject, timeMs: +message.time } : undefined);
    }
    return found.get(key);
  };
}

async function inTurns<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
  const queue = items.values();
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, worker));
}

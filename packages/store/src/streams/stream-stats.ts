import type { StreamInfo } from "@nats-io/jetstream";
import type { ConsumerState } from "./consumers.ts";
import { ignoreErrors } from "../nats/errors.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { snapshotOf, streamInfoOf } from "./snapshot.ts";

export interface Waiting {
  readonly backlog: number;
  /** Since the oldest of them was stored in this channel. Zero when none waits. */
  readonly oldestMs: number;
}

export interface StreamStats extends Waiting {
  /** The events that it has ever stored. */
  readonly stored: number;
  /** By Subscription uid. An empty channel is not asked, and lists none. */
  readonly consumers: ReadonlyMap<string, Waiting>;
}

export const NONE_WAITING: Waiting = { backlog: 0, oldestMs: 0 };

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
export async function readStreamStats(
  jetStream: JetStream,
  channelUids: readonly string[],
  signal: AbortSignal,
): Promise<Map<string, StreamStats>> {
  const streamStats = new Map<string, StreamStats>();
  await mapConcurrently(channelUids, async (uid) => {
    signal.throwIfAborted();
    const counted = await ignoreErrors(["streamNotFound"], countChannel(jetStream, uid, signal));
    if (counted) streamStats.set(uid, counted);
  });
  return streamStats;
}

async function countChannel(
  jetStream: JetStream,
  uid: string,
  signal: AbortSignal,
): Promise<StreamStats | undefined> {
  const stream = await streamInfoOf(jetStream, uid);
  if (stream === undefined) return undefined;
  const stored = stream.state.last_seq;
  const consumers = new Map<string, Waiting>();
  const snapshot = stream.state.messages > 0 ? await snapshotOf(jetStream, uid, stream) : undefined;
  if (snapshot === undefined) return { ...NONE_WAITING, stored, consumers };

  // The server's own clock, because it stamped the messages.
  const nowMs = stream.ts === undefined ? Date.now() : Date.parse(stream.ts);
  const findNext = finder(jetStream, stream.config.name);

  for (const reader of snapshot.readers.filter(({ backlog }) => backlog > 0)) {
    signal.throwIfAborted();
    const oldestMs = Math.max(nowMs - (await oldestOf(reader, stream, findNext)), 0);
    consumers.set(reader.uid, { backlog: reader.backlog, oldestMs });
  }
  const oldestMs = Math.max(0, ...[...consumers.values()].map((own) => own.oldestMs));
  return { backlog: snapshot.backlog, oldestMs, stored, consumers };
}

/** When the consumer's oldest unsettled event was stored, or infinity if it has just gone. */
async function oldestOf(
  consumer: ConsumerState,
  { state }: StreamInfo,
  findNext: FindNext,
): Promise<number> {
  const { subjects, createdMs } = consumer;
  const from = positionOf(consumer) + 1;
  const sinceCreation = (timeMs: number): number => Math.max(timeMs, createdMs);
  if (from <= state.first_seq && state.num_subjects === 1) {
    return sinceCreation(Date.parse(state.first_ts));
  }

  const next = await findNext(from, ">");
  // It may be a replay that is meant for another Subscription.
  const candidates =
    next === undefined || subjects.includes(next.subject)
      ? [next]
      : await Promise.all(subjects.map((subject) => findNext(from, subject)));
  return sinceCreation(Math.min(...candidates.flatMap((each) => each?.timeMs ?? [])));
}

function positionOf({ ackedUpTo, deliveredUpTo, deliveries, inProgress }: ConsumerState): number {
  if (inProgress === 0) return deliveredUpTo;
  // nats-server 2.10 gives no floor until the first event is acknowledged. Counting back over the
  // deliveries finds where the consumer began, or with retries a place before its birth.
  return ackedUpTo || Math.max(deliveredUpTo - deliveries, 0);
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

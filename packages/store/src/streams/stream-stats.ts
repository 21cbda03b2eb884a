import type { StreamInfo } from "@nats-io/jetstream";
import { ignoreErrors } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import type { ConsumerState } from "./consumers.ts";
import { snapshotOf, streamInfoOf } from "./snapshot.ts";

export interface Waiting {
  readonly backlog: number;
  /** How long ago this channel stored the oldest event of the backlog. Zero if there is none. */
  readonly oldestMs: number;
}

export interface StreamStats extends Waiting {
  /** The number of events that the stream has ever stored. */
  readonly stored: number;
  /** By Subscription uid. Only consumers with a backlog are listed. */
  readonly consumers: ReadonlyMap<string, Waiting>;
}

export const NONE_WAITING: Waiting = { backlog: 0, oldestMs: 0 };

/** Finds the first message on a subject at or after a sequence, and tells when it was stored. */
type FindNext = (from: number, subject: string) => Promise<Stamp | undefined>;

interface Stamp {
  readonly subject: string;
  readonly timeMs: number;
}

/**
 * Reads each channel's backlog and its age, by the channel's uid. An empty channel costs one
 * request. Any other also costs a list of its consumers, and a read for each distinct position
 * among them.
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

  // Use the server's clock, because that clock stamped the messages.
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

/**
 * When the consumer's oldest unacknowledged event was stored. Infinity if it has just been removed.
 */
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
  // The next message may be for another Subscription, as a replay is. Then search by subject.
  const candidates =
    next === undefined || subjects.includes(next.subject)
      ? [next]
      : await Promise.all(subjects.map((subject) => findNext(from, subject)));
  return sinceCreation(Math.min(...candidates.flatMap((each) => each?.timeMs ?? [])));
}

function positionOf({ ackedUpTo, deliveredUpTo, deliveries, inProgress }: ConsumerState): number {
  if (inProgress === 0) return deliveredUpTo;
  // nats-server 2.10 reports no ack floor until the first event is acknowledged. Subtracting the
  // deliveries gives the sequence at which the consumer began. After redeliveries it gives an
  // earlier one, which is why `oldestOf` never answers with a time before the consumer's creation.
  return ackedUpTo || Math.max(deliveredUpTo - deliveries, 0);
}

/** Caches the reads, so that consumers at the same position share one. */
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

import { ownerOfStreamId } from "@millrace/model";
import type { StreamInfo } from "@nats-io/jetstream";
import { callApi, getMessage } from "../nats/api-request.ts";
import { ignoreErrors } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { listConsumers, RETENTION } from "./consumer-list.ts";
import { type ConsumerState, stateOf } from "./consumers.ts";

/** The state of one channel's stream and of its consumers. The stream was read before them. */
export interface Snapshot {
  readonly info: StreamInfo;
  /** The consumers that deliver events. */
  readonly readers: readonly ConsumerState[];
  /** The consumer that keeps finished events, if the stream has one. */
  readonly retention: ConsumerState | undefined;
  /**
   * The number of unfinished events. The stream's own message count also includes finished ones.
   */
  readonly backlog: number;
}

export function streamInfoOf(jetStream: JetStream, uid: string): Promise<StreamInfo | undefined> {
  const stream = jetStream.layout.channelStream(uid);
  return ignoreErrors(["streamNotFound"], callApi<StreamInfo>(jetStream, `STREAM.INFO.${stream}`));
}

/** Undefined while the channel has no stream. */
export async function snapshotOf(
  jetStream: JetStream,
  uid: string,
  known?: StreamInfo,
): Promise<Snapshot | undefined> {
  const info = known ?? (await streamInfoOf(jetStream, uid));
  const listed =
    info && (await ignoreErrors(["streamNotFound"], listConsumers(jetStream, info.config.name)));
  if (info === undefined || listed === undefined) return undefined;

  const consumers = listed.map((each) => stateOf(jetStream, each));
  const readers = consumers.filter((consumer) => consumer.uid !== RETENTION);
  const retention = consumers.find((consumer) => consumer.uid === RETENTION);
  return { info, readers, retention, backlog: backlogAmong(uid, readers) };
}

/**
 * A Channel's Subscriptions all read the same messages, so its backlog is the largest of theirs. In
 * a Broker's routed stream each Trigger has its own copies, so their backlogs are added up.
 */
function backlogAmong(uid: string, readers: readonly ConsumerState[]): number {
  const isRouted = ownerOfStreamId(uid) !== uid;
  return readers.reduce(
    (sum, { backlog }) => (isRouted ? sum + backlog : Math.max(sum, backlog)),
    0,
  );
}

/**
 * The sequence up to which every reader has acknowledged all of its events. Events are deleted on
 * the strength of this answer, so it does not rely on `num_pending`. That count lags behind the
 * stream for a moment, and in a cluster by as much as the consumer's node lags.
 */
export async function finishedUpToIn(
  jetStream: JetStream,
  { info, readers }: Snapshot,
): Promise<number> {
  const { name } = info.config;
  const busy = readers.filter(({ inProgress }) => inProgress > 0);
  let upTo = Math.min(info.state.last_seq, ...busy.map(({ ackedUpTo }) => ackedUpTo));

  // An idle consumer's position does not move while the stream stores events for other consumers.
  // So look for the next message on its own subjects: it has finished everything before that one.
  const idle = readers.filter((each) => each.inProgress === 0 && each.deliveredUpTo < upTo);
  if (idle.length === 0) return upTo;
  const stored = await subjectsIn(jetStream, name);
  for (const { subjects, deliveredUpTo } of idle) {
    // A consumer that Millrace did not create may have no filter, or a wildcard.
    const filters = subjects.length > 0 ? subjects : [">"];
    for (const subject of filters.filter((each) => stored.has(each) || /[*>]/.test(each))) {
      if (deliveredUpTo >= upTo) break;
      const next = await getMessage(jetStream, name, {
        seq: deliveredUpTo + 1,
        next_by_subj: subject,
      });
      if (next) upTo = Math.min(upTo, next.seq - 1);
    }
  }
  return upTo;
}

/** The retention consumer holds every message after this sequence. Finished ones before it are gone. */
export function releasedUpToIn({ info, retention }: Snapshot): number {
  const acknowledged = retention?.inProgress ? retention.ackedUpTo : retention?.deliveredUpTo;
  return Math.max(info.state.first_seq - 1, acknowledged ?? 0);
}

export async function subjectsIn(
  { manager }: JetStream,
  stream: string,
  filter = ">",
): Promise<Set<string>> {
  const { state } = await manager.streams.info(stream, { subjects_filter: filter });
  return new Set(Object.keys(state.subjects ?? {}));
}

/**
 * The consumers whose position is beyond the stream's last event. The stream has then lost events
 * and will use their sequences again, and these consumers would skip the new events.
 */
export async function consumersAhead(
  jetStream: JetStream,
  uid: string,
  { info, readers, retention }: Snapshot,
): Promise<ConsumerState[]> {
  // In a cluster, a stream's new leader can be behind a consumer's for a moment.
  if (info.config.num_replicas > 1) return [];
  const all = retention ? [retention, ...readers] : readers;
  const aheadOf = ({ state }: StreamInfo): ConsumerState[] =>
    all.filter(({ deliveredUpTo }) => deliveredUpTo > state.last_seq);
  if (aheadOf(info).length === 0) return [];
  // The stream was read before its consumers, so on a busy stream they can seem to be ahead. Read
  // the stream again to be sure.
  const later = await streamInfoOf(jetStream, uid);
  return later ? aheadOf(later) : [];
}

import { displayName, routedStreamIdOf, type Settings } from "@millrace/model";
import { DiscardPolicy, RetentionPolicy, type StreamInfo } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { getMessage } from "../nats/api.ts";
import type { ChannelIdentity } from "./channel-identity.ts";
import type { ConsumerState } from "./consumers.ts";
import type { Delivered } from "../nats/delivered.ts";
import { type Republished, republishConfig, followRepublished } from "./republish.ts";
import { ignoreErrors } from "../nats/errors.ts";
import { consumerLimit, type JetStream } from "../nats/jetstream.ts";
import { closeStream, isConfigured, reconfigure, type WantedConfig } from "./reconfigure.ts";
import { type ScanRange, scan } from "./scan.ts";
import type { Sizes } from "./sizes.ts";
import { finishedUpToIn, type Snapshot, snapshotOf, streamInfoOf } from "./snapshot.ts";

type StreamSettings = Settings & Sizes & { readonly hasBatches: boolean };

/** What JetStream stores beside a message, its subject included, at most. */
const RECORD_BYTES = 512;

/**
 * A stream holds this many times `--max-backlog`: the unfinished events, and as many finished ones.
 * Millrace's own writes stop at the backlog's limit, and the stream's is what stops a NATS producer.
 */
export const STREAM_TO_BACKLOG = 2;

export type StreamState = "missing" | "closed" | "open" | "outdated";

/** Each channel's stream. It keeps an event until every reader has finished it, and a while after. */
export class Channels {
  readonly #jetStream: JetStream;
  readonly #limits: () => StreamSettings;

  constructor(jetStream: JetStream, limits: () => StreamSettings) {
    this.#jetStream = jetStream;
    this.#limits = limits;
  }

  /** "outdated" is open, under settings that have since changed. */
  stateOf(uid: string, snapshot: Snapshot | undefined): StreamState {
    if (snapshot === undefined) return "missing";
    const { info } = snapshot;
    if (info.config.subjects.length === 1) return "closed";
    return isConfigured(info, this.#configOf(uid)) ? "open" : "outdated";
  }

  async exists(uid: string): Promise<boolean> {
    return (await this.#info(uid)) !== undefined;
  }

  /** Closed at first: with no consumer, a stream acknowledges events and discards them. */
  async create({ uid, addresses }: ChannelIdentity): Promise<void> {
    const { manager, layout } = this.#jetStream;
    const created = manager.streams.add({
      ...this.#configOf(uid),
      description: addresses.map(displayName).join(", "),
      subjects: [layout.barrier(uid)],
      retention: RetentionPolicy.Interest,
      discard: DiscardPolicy.New,
      max_consumers: await consumerLimit(this.#jetStream),
    });
    await ignoreErrors(["streamNameInUse"], created);
  }

  open({ uid, addresses, hasConsumerSubjects }: ChannelIdentity): Promise<void> {
    const { layout } = this.#jetStream;
    const barrier = layout.barrier(uid);
    const subjects = [
      barrier,
      layout.replay(uid, "*"),
      ...(hasConsumerSubjects ? [layout.consumerSubject(uid, "*")] : []),
      ...addresses.map((to) => layout.address(to)),
    ];
    return reconfigure(this.#jetStream, { ...this.#configOf(uid), subjects }, barrier);
  }

  /** Brings its limits in line with the settings, and leaves it as open or closed as it is. */
  async applyLimits(uid: string): Promise<void> {
    const subjects = (await this.#info(uid))?.config.subjects;
    const barrier = this.#jetStream.layout.barrier(uid);
    if (subjects) await reconfigure(this.#jetStream, { ...this.#configOf(uid), subjects }, barrier);
  }

  /** Once this resolves, the stream stores nothing more. */
  close(uid: string): Promise<void> {
    const { layout } = this.#jetStream;
    return closeStream(this.#jetStream, layout.channelStream(uid), layout.barrier(uid));
  }

  /** The events that are not finished, for showing. Before destroying any, ask {@link isDrained}. */
  async backlogOf(uid: string): Promise<number> {
    return (await this.#unlessEmpty(uid, await this.#info(uid)))?.backlog ?? 0;
  }

  async busyReadersOf(uid: string): Promise<ConsumerState[]> {
    const snapshot = await this.#unlessEmpty(uid, await this.#info(uid));
    return snapshot?.readers.filter(({ backlog }) => backlog > 0) ?? [];
  }

  async isDrained(uid: string): Promise<boolean> {
    const snapshot = await this.#unlessEmpty(uid, await this.#info(uid));
    if (snapshot === undefined) return true;
    if (snapshot.backlog > 0) return false;
    return (await finishedUpToIn(this.#jetStream, snapshot)) === snapshot.info.state.last_seq;
  }

  /** Whether one reader has finished all of its events up to a sequence, or is not there. */
  async hasFinished(uid: string, readerUid: string, upTo: number): Promise<boolean> {
    const snapshot = await snapshotOf(this.#jetStream, uid);
    if (snapshot === undefined) return true;
    const readers = snapshot.readers.filter((reader) => reader.uid === readerUid);
    const finishedUpTo = await finishedUpToIn(this.#jetStream, { ...snapshot, readers });
    return finishedUpTo >= Math.min(upTo, snapshot.info.state.last_seq);
  }

  /** Its events that are not yet routed, and each Trigger's copy of those that are. */
  async backlogOfBroker(uid: string): Promise<number> {
    const entry = await this.#info(uid);
    const before = entry?.state;
    const unrouted = (await this.#unlessEmpty(uid, entry))?.backlog ?? 0;
    const backlog = unrouted + (await this.backlogOf(routedStreamIdOf(uid)));
    if (backlog > 0 || before === undefined) return backlog;
    // A reply may have slipped from the second stream into the first, between the two looks.
    return ((await this.#info(uid))?.state.last_seq ?? before.last_seq) - before.last_seq;
  }

  async lastSequenceOf(uid: string): Promise<number> {
    const { manager, layout } = this.#jetStream;
    return (await manager.streams.info(layout.channelStream(uid))).state.last_seq;
  }

  /** The sequence of the newest replay for a Subscription that is still stored, or zero. */
  async lastReplayOf(uid: string, subscriptionUid: string): Promise<number> {
    const { layout } = this.#jetStream;
    const query = { last_by_subj: layout.replay(uid, subscriptionUid) };
    return (await getMessage(this.#jetStream, layout.channelStream(uid), query))?.seq ?? 0;
  }

  /** Reads up to the last event that is there at the call, and consumes nothing. */
  async *read(
    uid: string,
    range: Pick<ScanRange, "subjects" | "from"> & Partial<Pick<ScanRange, "to" | "headersOnly">>,
  ): AsyncGenerator<Delivered[]> {
    const info = await this.#info(uid);
    if (info === undefined || info.state.messages === 0) return;
    const { first_seq, last_seq } = info.state;
    yield* scan(this.#jetStream, {
      stream: info.config.name,
      subjects: range.subjects,
      from: Math.max(range.from, first_seq),
      to: Math.min(range.to ?? last_seq, last_seq),
      headersOnly: range.headersOnly ?? false,
    });
  }

  /** Tells of each event as it is stored. Returns a function that stops it. */
  follow(uid: string, onEvent: (republished: Republished) => void): () => void {
    return followRepublished(this.#jetStream, uid, `${this.#jetStream.layout.prefix}.>`, onEvent);
  }

  async delete(uid: string): Promise<void> {
    const { manager, layout } = this.#jetStream;
    await ignoreErrors(["streamNotFound"], manager.streams.delete(layout.channelStream(uid)));
  }

  async uids(): Promise<string[]> {
    const { manager, layout } = this.#jetStream;
    const uids: string[] = [];
    for await (const stream of manager.streams.names()) {
      const uid = layout.channelUidOf(stream);
      if (uid !== undefined) uids.push(uid);
    }
    return uids;
  }

  /** An empty stream has no backlog, which spares an idle mesh the list of its consumers. */
  async #unlessEmpty(uid: string, info: StreamInfo | undefined): Promise<Snapshot | undefined> {
    return info?.state.messages ? snapshotOf(this.#jetStream, uid, info) : undefined;
  }

  #info(uid: string): Promise<StreamInfo | undefined> {
    return streamInfoOf(this.#jetStream, uid);
  }

  #configOf(uid: string): WantedConfig {
    const {
      maxBacklog,
      maxBacklogBytes,
      messageBytes,
      dedupeWindowMs,
      streamReplicas,
      hasBatches,
    } = this.#limits();
    return {
      name: this.#jetStream.layout.channelStream(uid),
      max_msgs: maxBacklog * STREAM_TO_BACKLOG,
      max_bytes: maxBacklogBytes,
      // A message that even an empty stream has no room for is too large, and must not wait.
      max_msg_size:
        maxBacklogBytes > 0 ? Math.min(messageBytes, maxBacklogBytes - RECORD_BYTES) : messageBytes,
      duplicate_window: nanos(dedupeWindowMs),
      num_replicas: streamReplicas,
      ...(hasBatches && { allow_atomic: true }),
      republish: republishConfig(this.#jetStream.layout, uid),
    };
  }
}

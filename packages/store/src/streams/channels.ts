import {
  displayName,
  equalJson,
  isWaitStreamId,
  routedStreamIdOf,
  type Settings,
} from "@millrace/model";
import { coalesce } from "@millrace/runtime";
import { DiscardPolicy, RetentionPolicy, type StreamInfo } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { getMessage } from "../nats/api-request.ts";
import type { Delivered } from "../nats/delivered.ts";
import { ignoreErrors } from "../nats/errors.ts";
import { consumerLimit, type JetStream } from "../nats/jetstream.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import type { ChannelIdentity } from "./channel-identity.ts";
import type { ConsumerState } from "./consumers.ts";
import { deleteMessage, readMessage, type StoredMessage } from "./messages.ts";
import { closeStream, isConfigured, reconfigure, type WantedConfig } from "./reconfigure.ts";
import { followRepublished, republishConfig, type Republished } from "./republish.ts";
import { scan, type ScanRange } from "./scan.ts";
import type { Sizes } from "./sizes.ts";
import { finishedUpToIn, type Snapshot, snapshotOf, streamInfoOf } from "./snapshot.ts";

type StreamSettings = Settings & Sizes & { readonly hasBatches: boolean };

/** The most bytes that JetStream stores for a message, apart from its headers and body. */
const RECORD_BYTES = 512;

/**
 * A stream's `max_msgs` is this many times `--max-backlog`, to hold the unfinished events and as
 * many finished ones. Millrace's own writes stop at `--max-backlog`. A producer that publishes
 * straight to NATS is stopped only by `max_msgs`.
 */
export const STREAM_TO_BACKLOG = 2;

export type StreamState = "missing" | "closed" | "open" | "outdated";

/**
 * Manages each channel's stream. A stream keeps an event until every reader has acknowledged it,
 * and for history. A reader is the consumer of a Subscription or of a Broker's router.
 */
export class Channels {
  readonly #jetStream: JetStream;
  readonly #limits: (uid: string) => StreamSettings;

  /** NATS adds up all its streams to answer this, so streams that are made together ask once. */
  readonly #consumerLimit = coalesce(() => consumerLimit(this.#jetStream));

  constructor(jetStream: JetStream, limits: (uid: string) => StreamSettings) {
    this.#jetStream = jetStream;
    this.#limits = limits;
  }

  /**
   * A "closed" stream has only its barrier subject. An "outdated" one is open, with old settings.
   */
  stateOf(uid: string, snapshot: Snapshot | undefined): StreamState {
    if (snapshot === undefined) return "missing";
    const { info } = snapshot;
    if (equalJson(info.config.subjects, [this.#jetStream.layout.barrier(uid)])) return "closed";
    return isConfigured(info, this.#configOf(uid)) ? "open" : "outdated";
  }

  async exists(uid: string): Promise<boolean> {
    return (await this.#info(uid)) !== undefined;
  }

  /**
   * Creates the stream closed, without its public subjects. Until it has consumers, a stream with
   * interest retention would acknowledge events and then discard them.
   */
  async create({ uid, addresses }: ChannelIdentity): Promise<void> {
    const { manager, layout } = this.#jetStream;
    const created = manager.streams.add({
      ...this.#configOf(uid),
      description: addresses.map(displayName).join(", "),
      subjects: [layout.barrier(uid)],
      retention: RetentionPolicy.Interest,
      discard: DiscardPolicy.New,
      max_consumers: await this.#consumerLimit(),
    });
    await ignoreErrors(["streamNameInUse"], created);
  }

  /**
   * Gives the stream its public subjects, so that it accepts events. They take the barrier's place,
   * because NATS compares each subject of a stream with every subject of all the others.
   */
  open({ uid, addresses, hasConsumerSubjects }: ChannelIdentity): Promise<void> {
    const { layout } = this.#jetStream;
    const barrier = layout.barrier(uid);
    const subjects = [
      layout.replay(uid, "*"),
      ...(hasConsumerSubjects ? [layout.consumerSubject(uid, "*")] : []),
      ...addresses.map((to) => layout.address(to)),
    ];
    return reconfigure(this.#jetStream, { ...this.#configOf(uid), subjects }, barrier);
  }

  /** Updates the stream's limits to match the settings, without opening or closing it. */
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

  /**
   * The number of unfinished events, for display only. The count can lag, so ask {@link isDrained}
   * before destroying anything.
   */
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

  /**
   * Whether a reader has finished all of its events up to a sequence. True if there is no such
   * reader.
   */
  async hasFinished(uid: string, readerUid: string, upTo: number): Promise<boolean> {
    const snapshot = await snapshotOf(this.#jetStream, uid);
    if (snapshot === undefined) return true;
    const readers = snapshot.readers.filter((reader) => reader.uid === readerUid);
    const finishedUpTo = await finishedUpToIn(this.#jetStream, { ...snapshot, readers });
    return finishedUpTo >= Math.min(upTo, snapshot.info.state.last_seq);
  }

  /**
   * Counts a Broker's events that are not yet routed, plus each Trigger's copy of those that are.
   */
  async backlogOfBroker(uid: string): Promise<number> {
    const entry = await this.#info(uid);
    const before = entry?.state;
    const unrouted = (await this.#unlessEmpty(uid, entry))?.backlog ?? 0;
    const backlog = unrouted + (await this.backlogOf(routedStreamIdOf(uid)));
    if (backlog > 0 || before === undefined) return backlog;
    // Between the two reads, an event in the second stream may have finished and put a reply into
    // the first. So count anything that the first stream has stored since.
    return ((await this.#info(uid))?.state.last_seq ?? before.last_seq) - before.last_seq;
  }

  /** The number of messages in these streams, finished or not. */
  async countIn(uids: readonly string[]): Promise<number> {
    let count = 0;
    await mapConcurrently(uids, async (uid) => {
      const info = await this.#info(uid);
      count += info?.state.messages ?? 0;
    });
    return count;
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

  /** Reads stored events without consuming them, up to the last one that exists at the call. */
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

  /** Undefined if the stream does not hold that sequence, or is gone. */
  get(uid: string, sequence: number): Promise<StoredMessage | undefined> {
    const stream = this.#jetStream.layout.channelStream(uid);
    return ignoreErrors(["streamNotFound"], readMessage(this.#jetStream, stream, sequence));
  }

  /** Removes an event, finished or not, and overwrites its bytes. */
  erase(uid: string, sequence: number): Promise<void> {
    const stream = this.#jetStream.layout.channelStream(uid);
    return deleteMessage(this.#jetStream, stream, sequence, { overwrite: true });
  }

  /**
   * Asks for a deletion that removes nothing, to see whether NATS answers one. It names a stream that
   * does not exist, since a clustered nats-server 2.10 gives no answer for a sequence that does not.
   */
  async probeErasing(): Promise<void> {
    await ignoreErrors(["streamNotFound"], this.erase("probe", 1));
  }

  /** Calls `onEvent` for each event as it is stored. Returns a function that stops following. */
  follow(uid: string, onEvent: (republished: Republished) => void): () => void {
    return followRepublished(this.#jetStream, uid, `${this.#jetStream.layout.prefix}.>`, onEvent);
  }

  async delete(uid: string): Promise<void> {
    const { manager, layout } = this.#jetStream;
    await ignoreErrors(["streamNotFound"], manager.streams.delete(layout.channelStream(uid)));
  }

  /** The streams that consumers read. */
  async uids(): Promise<string[]> {
    return (await this.allUids()).filter((uid) => !isWaitStreamId(uid));
  }

  /** Also has the streams of steps that wait. */
  async allUids(): Promise<string[]> {
    const { manager, layout } = this.#jetStream;
    const uids: string[] = [];
    for await (const stream of manager.streams.names()) {
      const uid = layout.channelUidOf(stream);
      if (uid !== undefined) uids.push(uid);
    }
    return uids;
  }

  /**
   * Takes a snapshot unless the stream is empty. That spares idle channels the listing of
   * consumers.
   */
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
    } = this.#limits(uid);
    return {
      name: this.#jetStream.layout.channelStream(uid),
      max_msgs: maxBacklog * STREAM_TO_BACKLOG,
      max_bytes: maxBacklogBytes,
      // A message that would not fit in the empty stream must be refused as too large. If it were
      // refused as "full", its sender would retry for ever.
      max_msg_size:
        maxBacklogBytes > 0 ? Math.min(messageBytes, maxBacklogBytes - RECORD_BYTES) : messageBytes,
      duplicate_window: nanos(dedupeWindowMs),
      num_replicas: streamReplicas,
      ...(hasBatches && { allow_atomic: true }),
      republish: republishConfig(this.#jetStream.layout, uid),
    };
  }
}

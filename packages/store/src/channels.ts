import { type Addressable, displayName, routedFeedOf, type Settings } from "@millrace/model";
import { DiscardPolicy, RetentionPolicy, type StreamInfo } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { Delivered } from "./delivered.ts";
import { type Echo, echoConfig, hearEchoes } from "./echoes.ts";
import { unless } from "./errors.ts";
import { consumerLimit, type JetStream } from "./jetstream.ts";
import { closeStream, isConfigured, reconfigure, type WantedConfig } from "./reconfigure.ts";
import { type ScanRange, scan } from "./scan.ts";
import type { Sizes } from "./sizes.ts";

export interface ChannelIdentity {
  readonly uid: string;
  /** Its own address first, then its flow's if it is the entry. */
  readonly addresses: readonly Addressable[];
  /** Each of a Broker's streams gives each of its consumers an inlet. */
  readonly hasInlets: boolean;
}

type StreamTerms = Settings & Sizes & { readonly hasBatches: boolean };

/** What JetStream stores beside a message, its subject included, at most. */
const RECORD_BYTES = 512;

export type StreamState = "missing" | "closed" | "open" | "outdated";

/** Each channel's stream. It keeps an event until every consumer has acknowledged it. */
export class Channels {
  readonly #jetStream: JetStream;
  readonly #limits: () => StreamTerms;

  constructor(jetStream: JetStream, limits: () => StreamTerms) {
    this.#jetStream = jetStream;
    this.#limits = limits;
  }

  /** "outdated" is open, under settings that have since changed. */
  async stateOf(uid: string): Promise<StreamState> {
    const info = await this.#info(uid);
    if (info === undefined) return "missing";
    if (info.config.subjects.length === 1) return "closed";
    return isConfigured(info, this.#bounded(uid)) ? "open" : "outdated";
  }

  /** Closed at first: with no consumer, a stream acknowledges events and discards them. */
  async create({ uid, addresses }: ChannelIdentity): Promise<void> {
    const { manager, layout } = this.#jetStream;
    const created = manager.streams.add({
      ...this.#bounded(uid),
      description: addresses.map(displayName).join(", "),
      subjects: [layout.barrier(uid)],
      retention: RetentionPolicy.Interest,
      discard: DiscardPolicy.New,
      max_consumers: await consumerLimit(this.#jetStream),
    });
    await unless(["streamNameInUse"], created);
  }

  open({ uid, addresses, hasInlets }: ChannelIdentity): Promise<void> {
    const { layout } = this.#jetStream;
    const barrier = layout.barrier(uid);
    const subjects = [
      barrier,
      layout.replay(uid, "*"),
      ...(hasInlets ? [layout.inlet(uid, "*")] : []),
      ...addresses.map((to) => layout.address(to)),
    ];
    return reconfigure(this.#jetStream, { ...this.#bounded(uid), subjects }, barrier);
  }

  /** Once this resolves, the stream stores nothing more. */
  close(uid: string): Promise<void> {
    const { layout } = this.#jetStream;
    return closeStream(this.#jetStream, layout.channelStream(uid), layout.barrier(uid));
  }

  /** The events that at least one Subscription has still to settle. */
  async backlogOf(uid: string): Promise<number> {
    return (await this.#info(uid))?.state.messages ?? 0;
  }

  /** Its events that are not yet routed, and each Trigger's copy of those that are. */
  async backlogOfBroker(uid: string): Promise<number> {
    const before = (await this.#info(uid))?.state;
    const backlog = (before?.messages ?? 0) + (await this.backlogOf(routedFeedOf(uid)));
    if (backlog > 0 || before === undefined) return backlog;
    // A reply may have slipped from the second stream into the first, between the two looks.
    return ((await this.#info(uid))?.state.last_seq ?? before.last_seq) - before.last_seq;
  }

  async lastSequenceOf(uid: string): Promise<number> {
    const { manager, layout } = this.#jetStream;
    return (await manager.streams.info(layout.channelStream(uid))).state.last_seq;
  }

  async holdsReplays(uid: string, subscriptionUid: string): Promise<boolean> {
    const { manager, layout } = this.#jetStream;
    const query = { last_by_subj: layout.replay(uid, subscriptionUid) };
    return (await manager.streams.getMessage(layout.channelStream(uid), query)) !== null;
  }

  /** Reads up to the last event that is there at the call, and consumes nothing. */
  async *read(
    uid: string,
    range: Pick<ScanRange, "subjects" | "from">,
  ): AsyncGenerator<Delivered[]> {
    const info = await this.#info(uid);
    if (info === undefined || info.state.messages === 0) return;
    const { first_seq, last_seq } = info.state;
    yield* scan(this.#jetStream, {
      stream: info.config.name,
      subjects: range.subjects,
      from: Math.max(range.from, first_seq),
      to: last_seq,
      headersOnly: false,
    });
  }

  /** Tells of each event as it is stored. Returns a function that stops it. */
  follow(uid: string, onEvent: (echo: Echo) => void): () => void {
    return hearEchoes(this.#jetStream, uid, `${this.#jetStream.layout.prefix}.>`, onEvent);
  }

  async delete(uid: string): Promise<void> {
    const { manager, layout } = this.#jetStream;
    await unless(["streamNotFound"], manager.streams.delete(layout.channelStream(uid)));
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

  #info(uid: string): Promise<StreamInfo | undefined> {
    const { manager, layout } = this.#jetStream;
    return unless(["streamNotFound"], manager.streams.info(layout.channelStream(uid)));
  }

  #bounded(uid: string): WantedConfig {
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
      max_msgs: maxBacklog,
      max_bytes: maxBacklogBytes,
      // A message that even an empty stream has no room for is too large, and must not wait.
      max_msg_size:
        maxBacklogBytes > 0 ? Math.min(messageBytes, maxBacklogBytes - RECORD_BYTES) : messageBytes,
      duplicate_window: nanos(dedupeWindowMs),
      num_replicas: streamReplicas,
      ...(hasBatches && { allow_atomic: true }),
      republish: echoConfig(this.#jetStream.layout, uid),
    };
  }
}

import { type Addressable, displayName, equalJson, type Settings } from "@millrace/model";
import { DiscardPolicy, RetentionPolicy, type StreamInfo } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { UnavailableError, unless } from "./errors.ts";
import { type JetStream, MAX_CONSUMERS } from "./jetstream.ts";
import { causeOf, publish } from "./publish.ts";
import type { Sizes } from "./sizes.ts";

export interface ChannelIdentity {
  readonly uid: string;
  /** Its own address first, then its flow's if it is the entry. */
  readonly addresses: readonly Addressable[];
}

export type StreamState = "missing" | "closed" | "open" | "outdated";

/** Each channel's stream. It keeps an event until every consumer has acknowledged it. */
export class Channels {
  readonly #jetStream: JetStream;
  readonly #limits: () => Settings & Sizes;

  constructor(jetStream: JetStream, limits: () => Settings & Sizes) {
    this.#jetStream = jetStream;
    this.#limits = limits;
  }

  /** "outdated" is open, under settings that have since changed. */
  async stateOf(uid: string): Promise<StreamState> {
    const config = (await this.#info(uid))?.config;
    if (config === undefined) return "missing";
    if (config.subjects.length === 1) return "closed";
    return equalJson({ ...config, ...this.#bounds() }, config) ? "open" : "outdated";
  }

  /** Closed at first: with no consumer, a stream acknowledges events and discards them. */
  async create({ uid, addresses }: ChannelIdentity): Promise<void> {
    const { manager, layout } = this.#jetStream;
    const created = manager.streams.add({
      name: layout.channelStream(uid),
      description: addresses.map(displayName).join(", "),
      subjects: [layout.barrier(uid)],
      retention: RetentionPolicy.Interest,
      discard: DiscardPolicy.New,
      max_consumers: MAX_CONSUMERS,
      ...this.#bounds(),
    });
    await unless(["streamNameInUse"], created);
  }

  async open({ uid, addresses }: ChannelIdentity): Promise<void> {
    const { manager, layout } = this.#jetStream;
    const subjects = [
      layout.barrier(uid),
      layout.replay(uid, "*"),
      ...addresses.map((address) => layout.address(address)),
    ];
    await manager.streams.update(layout.channelStream(uid), { subjects, ...this.#bounds() });
  }

  /** Once this resolves, the stream stores nothing more. */
  async close(uid: string): Promise<void> {
    const { manager, layout, link } = this.#jetStream;
    await manager.streams.update(layout.channelStream(uid), { subjects: [layout.barrier(uid)] });

    // Publishes that were already queued are still stored after the update. They share one queue
    // with this one, so its answer, even a refusal for lack of room, comes after them all.
    const barrier = await publish(link, layout.barrier(uid), { headers: [], body: Buffer.of() });
    if (barrier.kind === "unavailable") {
      throw new UnavailableError(`cannot close the channel: ${causeOf(barrier)}`);
    }
  }

  /** The events that at least one Subscription has still to settle. */
  async backlogOf(uid: string): Promise<number> {
    return (await this.#info(uid))?.state.messages ?? 0;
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

  #bounds(): Record<"max_msgs" | "max_msg_size" | "duplicate_window" | "num_replicas", number> {
    const { maxBacklog, messageBytes, dedupeWindowMs, streamReplicas } = this.#limits();
    return {
      max_msgs: maxBacklog,
      max_msg_size: messageBytes,
      duplicate_window: nanos(dedupeWindowMs),
      num_replicas: streamReplicas,
    };
  }
}

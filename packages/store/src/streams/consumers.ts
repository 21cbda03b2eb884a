import type { Policy, ResourceName } from "@millrace/model";
import {
  AckPolicy,
  type ConsumerConfig,
  type ConsumerInfo,
  DeliverPolicy,
} from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { ChannelIdentity } from "./channel-identity.ts";
import { listConsumers, MADE_AFTER_KEY, RETENTION } from "./consumer-list.ts";
import type { Delivered } from "../nats/delivered.ts";
import { hasCode, ignoreErrors } from "../nats/errors.ts";
import { readHeaders } from "../nats/headers.ts";
import type { JetStream } from "../nats/jetstream.ts";

/** How long an event stays with a dispatcher that has gone silent. */
export const ACK_WAIT_MS = 10_000;

const POLICY_KEY = "millrace.policy";

/** While a sink is down, at most this many of its letters are retried, and the rest wait. */
export const SINK_WINDOW = 1_000;

/**
 * For a sink, a router or an ordered Subscription: the events that are handed out at one time.
 * Zero takes the server's default, which is 1,000 or else the limit of the server or the account.
 */
const DEFAULT_WINDOW = 0;
/** Events that wait for a retry count as pending, and must not hold up the rest. */
const NO_WINDOW = -1;

export interface ConsumerAddress {
  readonly stream: string;
  readonly name: string;
}

export interface ConsumerState {
  readonly uid: string;
  readonly policy: Policy | undefined;
  /** Accepted and not yet settled. */
  readonly backlog: number;
  /** The part of the backlog that is in a call or waits for a retry. */
  readonly inProgress: number;
  /** All of its events up to this sequence are settled. */
  readonly ackedUpTo: number;
  /** None of its events after this sequence has been handed out. */
  readonly deliveredUpTo: number;
  /** Those of its stream's subjects that it takes. */
  readonly subjects: readonly string[];
  /** How often it has handed out an event, repeats included. */
  readonly deliveries: number;
  readonly createdMs: number;
  /** For the retention consumer, its stream's last sequence when it was made. */
  readonly madeAfter: number;
  /** Set if the server limits the messages that one pull may ask for. */
  readonly largestPull: number | undefined;
  /** Its file is damaged, so a restart of NATS forgets its position. */
  readonly isInMemory: boolean;
}

/** How a consumer that was lost has been made again. */
export type Restoration = "onDisk" | "inMemory" | "notLost";

/**
 * Each Subscription's durable consumer, which carries its policy, and a second one that feeds its
 * dead letters to its sink. Both are named by the Subscription's uid.
 *
 * Retries are the dispatcher's to count and to time. JetStream's `backoff` list would redeliver
 * during a call, and its `max_deliver` would strand the event.
 */
export class Consumers {
  readonly #jetStream: JetStream;

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  ofEvents(channelUid: string, uid: string): ConsumerAddress {
    return { stream: this.#jetStream.layout.channelStream(channelUid), name: uid };
  }

  ofLetters(uid: string): ConsumerAddress {
    return { stream: this.#jetStream.layout.letterStreamName("dead"), name: uid };
  }

  async list(channelUid: string): Promise<ConsumerState[]> {
    const stream = this.#jetStream.layout.channelStream(channelUid);
    return (await this.#infos(stream)).filter(({ name }) => name !== RETENTION).map(stateOf);
  }

  get(channelUid: string, uid: string): Promise<ConsumerState | undefined> {
    return this.at(this.ofEvents(channelUid, uid));
  }

  async at({ stream, name }: ConsumerAddress): Promise<ConsumerState | undefined> {
    const asked = this.#jetStream.manager.consumers.info(stream, name);
    const info = await ignoreErrors(["streamNotFound", "consumerNotFound"], asked);
    return info && stateOf(info);
  }

  /** Reads again a message that it has handed out. Undefined if that has left the stream. */
  async reread(
    { stream }: ConsumerAddress,
    seq: number,
  ): Promise<Pick<Delivered, "headers" | "body"> | undefined> {
    const stored = await this.#jetStream.manager.streams.getMessage(stream, { seq });
    if (stored === null) return undefined;
    return { headers: readHeaders(() => stored.header), body: stored.data };
  }

  /** From now on the channel keeps events for this Subscription or router, policy or none. */
  async create(channel: ChannelIdentity, uid: string): Promise<void> {
    await this.#add(channel, uid, { deliver_policy: DeliverPolicy.New });
  }

  /** Its position is lost, so it starts with the oldest event that is kept: a repeat is safe. */
  async restore(channel: ChannelIdentity, uid: string): Promise<Restoration> {
    const start = { deliver_policy: DeliverPolicy.All };
    try {
      return (await this.#add(channel, uid, start)) ? "onDisk" : "notLost";
    } catch (error) {
      // The server cannot read the old state file, and no request makes it remove that file.
      if (!hasCode(error, "consumerStoreFailed")) throw error;
      return (await this.#add(channel, uid, { ...start, mem_storage: true }))
        ? "inMemory"
        : "notLost";
    }
  }

  #add(
    channel: ChannelIdentity,
    uid: string,
    start: Partial<ConsumerConfig>,
  ): Promise<ConsumerInfo | undefined> {
    const { manager, layout } = this.#jetStream;
    const isRouter = uid === channel.uid;
    const created = manager.consumers.add(layout.channelStream(channel.uid), {
      ...start,
      durable_name: uid,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(ACK_WAIT_MS),
      // A router has no retries, so the window that it needs to keep order never hinders it.
      max_ack_pending: isRouter ? DEFAULT_WINDOW : NO_WINDOW,
      // Literal only: nats-server 2.10 skips messages when filters mix in wildcards.
      filter_subjects: [
        ...channel.addresses.map((address) => layout.address(address)),
        layout.replay(channel.uid, uid),
        ...(channel.hasConsumerSubjects ? [layout.consumerSubject(channel.uid, uid)] : []),
      ],
    });
    return ignoreErrors(["consumerExists"], created);
  }

  /** Not a compare-and-set, which JetStream lacks here. Floors guard against a late write. */
  async setPolicy(channelUid: string, policy: Policy): Promise<void> {
    const { stream, name } = this.ofEvents(channelUid, policy.revision.uid);
    const metadata = { [POLICY_KEY]: JSON.stringify(policy) };
    const { action } = policy;
    const max_ack_pending = action.kind === "route" && action.ordered ? DEFAULT_WINDOW : NO_WINDOW;
    await this.#jetStream.manager.consumers.update(stream, name, { metadata, max_ack_pending });
  }

  /** Starts with the letters that are already there, so a sink named late still gets them. */
  async createForSink(subscription: ResourceName, uid: string): Promise<void> {
    const { manager, layout } = this.#jetStream;
    const created = manager.consumers.add(layout.letterStreamName("dead"), {
      durable_name: uid,
      deliver_policy: DeliverPolicy.All,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(ACK_WAIT_MS),
      max_ack_pending: DEFAULT_WINDOW,
      filter_subject: layout.letters("dead", subscription),
    });
    await ignoreErrors(["consumerExists"], created);
  }

  /** By Subscription uid, the dead letters that its sink has neither taken nor refused. */
  async sinkBacklogs(): Promise<Map<string, number>> {
    const infos = await this.#infos(this.#jetStream.layout.letterStreamName("dead"));
    return new Map(infos.map(stateOf).map(({ uid, backlog }) => [uid, backlog]));
  }

  async delete({ stream, name }: ConsumerAddress): Promise<void> {
    const deleted = this.#jetStream.manager.consumers.delete(stream, name);
    await ignoreErrors(["streamNotFound", "consumerNotFound"], deleted);
  }

  async #infos(stream: string): Promise<ConsumerInfo[]> {
    return (await ignoreErrors(["streamNotFound"], listConsumers(this.#jetStream, stream))) ?? [];
  }
}

export function stateOf(info: ConsumerInfo): ConsumerState {
  const { name, config, num_pending, num_ack_pending, ack_floor, delivered } = info;
  const policy = config.metadata?.[POLICY_KEY];
  return {
    uid: name,
    policy: policy === undefined ? undefined : (JSON.parse(policy) as Policy),
    backlog: num_pending + num_ack_pending,
    inProgress: num_ack_pending,
    ackedUpTo: ack_floor.stream_seq,
    deliveredUpTo: delivered.stream_seq,
    subjects: config.filter_subjects ?? (config.filter_subject ? [config.filter_subject] : []),
    deliveries: delivered.consumer_seq,
    createdMs: Date.parse(info.created),
    madeAfter: Number(config.metadata?.[MADE_AFTER_KEY] ?? 0),
    largestPull: config.max_batch || undefined,
    isInMemory: config.mem_storage === true,
  };
}

import type { Policy, ResourceName } from "@millrace/model";
import {
  AckPolicy,
  type ConsumerConfig,
  type ConsumerInfo,
  DeliverPolicy,
} from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { hasCode, ignoreErrors } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { ChannelIdentity } from "./channel-identity.ts";
import { listConsumers, MADE_AFTER_KEY, RETENTION } from "./consumer-list.ts";
import { readMessage, type StoredMessage } from "./messages.ts";

/** The consumers' ack wait: how long until an event of a dead dispatcher is redelivered. */
export const ACK_WAIT_MS = 10_000;

const POLICY_KEY = "millrace.policy";

/** While a sink is down, at most this many of its letters are retried, and the rest wait. */
export const SINK_WINDOW = 1_000;

/**
 * The `max_ack_pending` for a sink, a router or an ordered Subscription. Zero takes the server's
 * default, which is 1,000 unless the server or the account sets a limit.
 */
const DEFAULT_WINDOW = 0;
/**
 * No `max_ack_pending`. Events that wait for a retry count as pending, and must not block the rest.
 */
const NO_WINDOW = -1;

export interface ConsumerAddress {
  readonly stream: string;
  readonly name: string;
}

export interface ConsumerState {
  readonly uid: string;
  readonly policy: Policy | undefined;
  /** The number of the consumer's events that are stored and not yet acknowledged. */
  readonly backlog: number;
  /** The cancelled events that it has yet to skip. They are no part of the backlog. */
  readonly cancelled: number;
  /** The part of the backlog that is in a call or waits for a retry. */
  readonly inProgress: number;
  /** The ack floor: all of the consumer's events up to this stream sequence are acknowledged. */
  readonly ackedUpTo: number;
  /** None of the consumer's events after this stream sequence has been delivered. */
  readonly deliveredUpTo: number;
  /** The consumer's filter subjects. */
  readonly subjects: readonly string[];
  /** The consumer sequence: the number of deliveries so far, redeliveries included. */
  readonly deliveries: number;
  readonly createdMs: number;
  /** For the retention consumer, the stream's last sequence when the consumer was created. */
  readonly madeAfter: number;
  /** Set if the server limits the messages that one pull may ask for. */
  readonly largestPull: number | undefined;
  /** The consumer's state file is damaged, so its position is in memory, and a restart loses it. */
  readonly isInMemory: boolean;
}

/** How a lost consumer was created again, or `notLost` if it turned out to exist. */
export type Restoration = "onDisk" | "inMemory" | "notLost";

/**
 * Manages each Subscription's two durable consumers, both named by its uid. One is on the channel's
 * stream, and carries the Subscription's policy in its metadata. The other is on the `dead` stream,
 * and delivers the Subscription's dead letters to its sink.
 *
 * The dispatcher counts and times retries itself. JetStream's `backoff` list would redeliver an
 * event during a slow call, and its `max_deliver` would leave the event stuck in the stream.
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
    return (await this.#statesOf(stream)).filter(({ uid }) => uid !== RETENTION);
  }

  get(channelUid: string, uid: string): Promise<ConsumerState | undefined> {
    return this.at(this.ofEvents(channelUid, uid));
  }

  async at({ stream, name }: ConsumerAddress): Promise<ConsumerState | undefined> {
    const asked = this.#jetStream.manager.consumers.info(stream, name);
    const info = await ignoreErrors(["streamNotFound", "consumerNotFound"], asked);
    return info && stateOf(this.#jetStream, info);
  }

  /** Reads a delivered message again from its stream. Undefined if the stream no longer has it. */
  reread({ stream }: ConsumerAddress, sequence: number): Promise<StoredMessage | undefined> {
    return readMessage(this.#jetStream, stream, sequence);
  }

  /**
   * Creates the consumer of a Subscription or a router. From then on the channel keeps events for
   * it, even before it has a policy.
   */
  async create(channel: ChannelIdentity, uid: string): Promise<void> {
    await this.#add(channel, uid, { deliver_policy: DeliverPolicy.New });
  }

  /**
   * Creates a lost consumer again. Its position is unknown, so it starts right after
   * `finishedUpTo`: delivering an event twice is safe, and skipping one is not.
   */
  async restore(channel: ChannelIdentity, uid: string, finishedUpTo: number): Promise<Restoration> {
    const start =
      finishedUpTo > 0
        ? { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: finishedUpTo + 1 }
        : { deliver_policy: DeliverPolicy.All };
    try {
      return (await this.#add(channel, uid, start)) ? "onDisk" : "notLost";
    } catch (error) {
      // The server cannot read the old state file, and no API request removes that file. So keep
      // the consumer's state in memory.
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
      // A router needs a limit in order to keep events in order. It has no retries to fill that
      // limit, so it always gets one.
      max_ack_pending: isRouter ? DEFAULT_WINDOW : NO_WINDOW,
      // Use no wildcards here: nats-server 2.10 skips messages if they are mixed with literal
      // filters.
      filter_subjects: [
        ...channel.addresses.map((address) => layout.address(address)),
        layout.replay(channel.uid, uid),
        ...(channel.hasConsumerSubjects ? [layout.consumerSubject(channel.uid, uid)] : []),
      ],
    });
    return ignoreErrors(["consumerExists"], created);
  }

  /**
   * Writes a policy into the consumer's metadata. JetStream has no compare-and-set for consumers,
   * so a stale actor can overwrite a newer policy. Dispatchers detect that from the binding, which
   * names the oldest revision that they may use.
   */
  async setPolicy(channelUid: string, policy: Policy): Promise<void> {
    const { stream, name } = this.ofEvents(channelUid, policy.revision.uid);
    const metadata = { [POLICY_KEY]: JSON.stringify(policy) };
    const { action } = policy;
    const max_ack_pending = action.kind !== "hold" && action.ordered ? DEFAULT_WINDOW : NO_WINDOW;
    await this.#jetStream.manager.consumers.update(stream, name, { metadata, max_ack_pending });
  }

  /**
   * Creates a sink's consumer. It starts with the stored letters, so a sink added later gets them
   * too.
   */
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

  /**
   * For each Subscription's uid, the number of dead letters that its sink has neither taken nor
   * refused.
   */
  async sinkBacklogs(): Promise<Map<string, number>> {
    const states = await this.#statesOf(this.#jetStream.layout.letterStreamName("dead"));
    return new Map(states.map(({ uid, backlog }) => [uid, backlog]));
  }

  async delete({ stream, name }: ConsumerAddress): Promise<void> {
    const deleted = this.#jetStream.manager.consumers.delete(stream, name);
    await ignoreErrors(["streamNotFound", "consumerNotFound"], deleted);
  }

  async #statesOf(stream: string): Promise<ConsumerState[]> {
    const infos = await ignoreErrors(["streamNotFound"], listConsumers(this.#jetStream, stream));
    return infos?.map((info) => stateOf(this.#jetStream, info)) ?? [];
  }
}

export function stateOf({ layout, countCancelled }: JetStream, info: ConsumerInfo): ConsumerState {
  const { name, config, num_pending, num_ack_pending, ack_floor, delivered } = info;
  const policy = config.metadata?.[POLICY_KEY];
  const stream = layout.channelUidOf(info.stream_name) ?? "";
  const cancelled = countCancelled?.(stream, name, delivered.stream_seq) ?? 0;
  return {
    uid: name,
    policy: policy === undefined ? undefined : (JSON.parse(policy) as Policy),
    backlog: Math.max(num_pending - cancelled, 0) + num_ack_pending,
    cancelled,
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

import { messageOf } from "@millrace/runtime";
import type { StreamInfo } from "@nats-io/jetstream";
import type { JetStream } from "../nats/jetstream.ts";
import { type Published, REQUEST_FAILURES } from "../nats/publish.ts";
import { hasRoomForRetention } from "../retention/retention-consumer.ts";
import { STREAM_TO_BACKLOG } from "../streams/channels.ts";
import { consumersAhead, snapshotOf, streamInfoOf } from "../streams/snapshot.ts";

/** What one read of the stream and its consumers found. */
interface Measurement {
  /** How many more unfinished events the stream may take. */
  readonly room: number;
  readonly lastSequence: number;
  readonly keepsFinished: boolean;
  readonly isReplicated: boolean;
  /** Every message after this sequence was stored with no restart of the server since. */
  readonly watchedAfter: number;
  readonly epoch: number;
  readonly expiresAtMs: number;
}

interface Waiter {
  readonly resolve: (refusal: Published | undefined) => void;
  readonly sinceMs: number;
}

type CountScheduled = (uid: string) => Promise<number | undefined>;

const FULL: Published = { kind: "full", bound: "limit" };
const STREAM_ROLLED_BACK: Published = {
  kind: "unavailable",
  cause: "its stream has lost stored events, and waits for the channel service to repair it",
};
/**
 * A measurement stays valid for as long as other producers would need to use up its room, if they
 * wrote at this rate.
 */
const FASTEST_EVENTS_PER_MS = 50;
const LONGEST_VALIDITY_MS = 20_000;
/** How long a write waits for its turn while a nearly full channel keeps freeing a little room. */
const MAX_WAIT_MS = 250;

/**
 * Keeps this process's writes to one stream within `--max-backlog`. The stream's `max_msgs` cannot
 * do that, because it also counts the finished events that the stream keeps.
 *
 * The limiter measures the backlog now and then. In between, the sequence in each publish's
 * acknowledgement shows how far the stream has grown, whoever wrote to it. So a write costs no
 * extra request while the backlog is far from the limit, and the consumers are asked only near it.
 */
export class BacklogLimiter {
  readonly #jetStream: JetStream;
  readonly #uid: string;
  readonly #maxBacklog: () => number;
  readonly #countScheduled: CountScheduled | undefined;
  readonly #waiting: Waiter[] = [];
  #measurement: Measurement | undefined;
  #lastSequence = 0;
  #inFlight = 0;
  #onIdle: (() => void) | undefined;
  #isWorking = false;

  constructor(
    jetStream: JetStream,
    uid: string,
    maxBacklog: () => number,
    countScheduled?: CountScheduled,
  ) {
    this.#countScheduled = countScheduled;
    this.#jetStream = jetStream;
    this.#uid = uid;
    this.#maxBacklog = maxBacklog;
  }

  /**
   * Whether the stream keeps finished events, so that a duplicate can be verified by reading one.
   */
  get keepsFinished(): boolean {
    return this.#measurement?.keepsFinished ?? false;
  }

  get isReplicated(): boolean {
    return this.#measurement?.isReplicated ?? true;
  }

  /**
   * Whether this process saw the stream pass this sequence, with no restart or failed write since.
   * A message at such a sequence was really stored, even if it has been trimmed since.
   */
  hasWatched(sequence: number): boolean {
    const measurement = this.#measurement;
    if (measurement?.epoch !== this.#jetStream.client.epoch) return false;
    return sequence > measurement.watchedAfter && sequence <= this.#lastSequence;
  }

  /** Runs `write` unless the channel is full. Writes start in the order of these calls. */
  async during(write: () => Promise<Published>): Promise<Published> {
    if (!this.#isWorking && this.#isFresh && this.#room > 0) this.#inFlight++;
    else {
      const refusal = await this.#wait();
      if (refusal) return refusal;
    }
    const storedBefore = this.#lastSequence;
    try {
      return this.#recordResult(await write(), storedBefore);
    } finally {
      if (--this.#inFlight === 0) this.#onIdle?.();
    }
  }

  #recordResult(result: Published, storedBefore: number): Published {
    if (result.kind !== "stored") {
      if (result.kind === "unavailable") this.#invalidate();
      return result;
    }
    // After a failed disk write, nats-server 2.10 can reuse sequences that its consumers have
    // already passed. They would skip this event, so it must not be reported as stored.
    if (result.sequence <= storedBefore && !result.isRepeat && !this.isReplicated) {
      this.#invalidate();
      return STREAM_ROLLED_BACK;
    }
    this.#lastSequence = Math.max(this.#lastSequence, result.sequence);
    return result;
  }

  #invalidate(): void {
    this.#measurement &&= { ...this.#measurement, epoch: -1 };
  }

  get #isFresh(): boolean {
    const measurement = this.#measurement;
    return (
      measurement?.epoch === this.#jetStream.client.epoch &&
      performance.now() < measurement.expiresAtMs
    );
  }

  get #room(): number {
    if (this.#measurement === undefined) return 0;
    const { room, lastSequence } = this.#measurement;
    return room - (this.#lastSequence - lastSequence) - this.#inFlight;
  }

  #wait(): Promise<Published | undefined> {
    return new Promise((resolve) => {
      this.#waiting.push({ resolve, sinceMs: performance.now() });
      if (!this.#isWorking) void this.#drainQueue();
    });
  }

  async #drainQueue(): Promise<void> {
    this.#isWorking = true;
    // The events of one request arrive in the same tick. Wait for them all, to decide on them
    // together.
    await Promise.resolve();
    while (this.#waiting.length > 0) {
      const covered = this.#waiting.length;
      // A write that is under way may be counted twice, as stored and as in flight. So writes are
      // refused only on a measurement that was taken with none under way.
      const isExact = this.#inFlight === 0;
      const failure = await this.#measure();
      const admitted = failure ? [] : this.#waiting.splice(0, Math.max(this.#room, 0));
      this.#inFlight += admitted.length;
      for (const { resolve } of admitted) resolve(undefined);

      const hasWaited = performance.now() - (this.#waiting[0]?.sinceMs ?? 0) > MAX_WAIT_MS;
      if (failure || (isExact && (admitted.length === 0 || hasWaited))) {
        const refused = this.#waiting.splice(0, covered - admitted.length);
        for (const { resolve } of refused) resolve(failure ?? FULL);
      }
      if (this.#waiting.length > 0 && this.#inFlight > 0) {
        await new Promise<void>((resolve) => (this.#onIdle = resolve));
      }
    }
    // Let the writes that were just admitted start before any new write can overtake them.
    await Promise.resolve();
    this.#isWorking = false;
    if (this.#waiting.length > 0) void this.#drainQueue();
  }

  /** Takes a new measurement. Resolves to a refusal if the stream must take no event at all. */
  async #measure(): Promise<Published | undefined> {
    try {
      return await this.#measureStream();
    } catch (error) {
      return { kind: "unavailable", cause: messageOf(error) };
    }
  }

  async #measureStream(): Promise<Published | undefined> {
    const jetStream = this.#jetStream;
    const { epoch } = jetStream.client;
    const info = await streamInfoOf(jetStream, this.#uid);
    if (info === undefined) return REQUEST_FAILURES.noResponders;
    const { config, state } = info;
    // A lowered `--max-backlog` applies only once the stream's own limit has been lowered too.
    const limit = Math.max(this.#maxBacklog(), config.max_msgs / STREAM_TO_BACKLOG);

    const previous = this.#measurement;
    const isSameStream = previous?.epoch === epoch;
    // Near the limit on consumers, the retention consumer may have been removed to make room for a
    // reader.
    const isRetentionSafe =
      state.consumer_count > 0 && hasRoomForRetention(info, state.consumer_count);
    const isRoutine = isSameStream && previous.keepsFinished && isRetentionSafe;
    const scheduled = (await this.#countScheduled?.(this.#uid)) ?? 0;
    const isCheap = isRoutine && state.messages + scheduled + this.#waiting.length <= limit / 2;
    const snapshot = isCheap ? undefined : await snapshotOf(jetStream, this.#uid, info);
    if (snapshot && !isSameStream) {
      if ((await consumersAhead(jetStream, this.#uid, snapshot)).length > 0)
        return STREAM_ROLLED_BACK;
    }

    // Read again, or an event that was scheduled since the first read would be in neither count.
    const held = snapshot ? ((await this.#countScheduled?.(this.#uid)) ?? 0) : scheduled;
    const room = Math.floor(limit) - (snapshot?.backlog ?? state.messages) - held;
    const watchedAfter = isSameStream
      ? previous.watchedAfter
      : Math.max(this.#lastSequence, watchableAfter(jetStream, info));
    // Writes that were acknowledged during the measurement may have raised the sequence further.
    this.#lastSequence = Math.max(state.last_seq, isSameStream ? this.#lastSequence : 0);
    this.#measurement = {
      room,
      lastSequence: state.last_seq,
      keepsFinished: isCheap || snapshot?.retention !== undefined,
      isReplicated: config.num_replicas > 1,
      watchedAfter,
      epoch,
      expiresAtMs: performance.now() + Math.min(room / FASTEST_EVENTS_PER_MS, LONGEST_VALIDITY_MS),
    };
    return undefined;
  }
}

/**
 * The sequence after which we would notice a restart of the stream's server. We notice one only by
 * losing our connection, so the stream must be on the very server that we are connected to.
 */
function watchableAfter({ client }: JetStream, { cluster, state }: StreamInfo): number {
  const server = client.nats.info;
  const isHere = server && !server.cluster && cluster?.leader === server.server_name;
  return isHere ? state.last_seq : Number.POSITIVE_INFINITY;
}

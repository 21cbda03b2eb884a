import { messageOf } from "@millrace/runtime";
import type { StreamInfo } from "@nats-io/jetstream";
import { STREAM_TO_BACKLOG } from "../streams/channels.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { type Published, REQUEST_FAILURES } from "../nats/publish.ts";
import { hasRoomForRetention } from "../retention/retention-consumer.ts";
import { consumersAhead, snapshotOf, streamInfoOf } from "../streams/snapshot.ts";

/** What one look at a stream found. */
interface Measurement {
  /** How many more unfinished events it may take. */
  readonly room: number;
  readonly lastSequence: number;
  readonly keepsFinished: boolean;
  readonly isReplicated: boolean;
  /** The server has not restarted since it stored the message after this sequence. */
  readonly watchedAfter: number;
  readonly epoch: number;
  readonly expiresAtMs: number;
}

interface Waiter {
  readonly resolve: (refusal: Published | undefined) => void;
  readonly sinceMs: number;
}

const FULL: Published = { kind: "full", bound: "limit" };
const STREAM_ROLLED_BACK: Published = {
  kind: "unavailable",
  cause: "its stream has lost stored events, and waits for the channel service to repair it",
};
/** A reading holds for as long as other producers would need, at this rate, to use up its room. */
const FASTEST_EVENTS_PER_MS = 50;
const LONGEST_VALIDITY_MS = 20_000;
/** While a nearly full channel keeps making a little room, a write waits this long for its turn. */
const MAX_WAIT_MS = 250;

/**
 * Keeps this process's writes to one stream within `--max-backlog`. The stream cannot do that
 * itself, because it also counts the finished events that it keeps.
 *
 * Each acknowledgement tells how far the stream has grown since the last measurement, whoever wrote to
 * it. So far from the limit a write costs nothing here, and only near it are the consumers asked.
 */
export class BacklogLimiter {
  readonly #jetStream: JetStream;
  readonly #uid: string;
  readonly #maxBacklog: () => number;
  readonly #waiting: Waiter[] = [];
  #measurement: Measurement | undefined;
  #lastSequence = 0;
  #inFlight = 0;
  #onIdle: (() => void) | undefined;
  #isWorking = false;

  constructor(jetStream: JetStream, uid: string, maxBacklog: () => number) {
    this.#jetStream = jetStream;
    this.#uid = uid;
    this.#maxBacklog = maxBacklog;
  }

  /** Whether a duplicate of a finished event can still be proven by reading it. */
  get keepsFinished(): boolean {
    return this.#measurement?.keepsFinished ?? false;
  }

  get isReplicated(): boolean {
    return this.#measurement?.isReplicated ?? true;
  }

  /** Whether the stream has taken this sequence with no restart or failed write since. */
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
    // After a failed write, nats-server 2.10 can start its sequences again below its consumers'.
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
    // The events of one request come in one turn, and share their fate.
    await Promise.resolve();
    while (this.#waiting.length > 0) {
      const covered = this.#waiting.length;
      // A write that is under way may be counted twice, so only a reading without one may refuse.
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
    // Those that were just admitted start before any that comes now.
    await Promise.resolve();
    this.#isWorking = false;
    if (this.#waiting.length > 0) void this.#drainQueue();
  }

  /** Resolves to a refusal if the stream must take no event at all. */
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
    // A lowered limit holds only once the stream has taken it up.
    const limit = Math.max(this.#maxBacklog(), config.max_msgs / STREAM_TO_BACKLOG);

    const previous = this.#measurement;
    const isSameStream = previous?.epoch === epoch;
    // Near the server's limit on consumers, the retention consumer may have given way to a reader.
    const isRetentionSafe =
      state.consumer_count > 0 && hasRoomForRetention(info, state.consumer_count);
    const isRoutine = isSameStream && previous.keepsFinished && isRetentionSafe;
    const isCheap = isRoutine && state.messages + this.#waiting.length <= limit / 2;
    const snapshot = isCheap ? undefined : await snapshotOf(jetStream, this.#uid, info);
    if (snapshot && !isSameStream) {
      if ((await consumersAhead(jetStream, this.#uid, snapshot)).length > 0)
        return STREAM_ROLLED_BACK;
    }

    const room = Math.floor(limit) - (snapshot?.backlog ?? state.messages);
    const watchedAfter = isSameStream
      ? previous.watchedAfter
      : Math.max(this.#lastSequence, watchableAfter(jetStream, info));
    // Writes that were answered during the reading came after it.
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

/** A restart breaks our connection, and so shows, only if the stream is on that very server. */
function watchableAfter({ client }: JetStream, { cluster, state }: StreamInfo): number {
  const server = client.nats.info;
  const isHere = server && !server.cluster && cluster?.leader === server.server_name;
  return isHere ? state.last_seq : Number.POSITIVE_INFINITY;
}

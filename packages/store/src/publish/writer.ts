import { messageOf } from "@millrace/runtime";
import type { Resources } from "../kv/resources.ts";
import type { JetStream } from "../nats/jetstream.ts";
import {
  type Duplicate,
  type Published,
  publishWithId,
  REQUEST_FAILURES,
  sentWithoutId,
} from "../nats/publish.ts";
import type { Write } from "../nats/publish-batch.ts";
import type { Retention } from "../retention/retention.ts";
import type { Headroom } from "../storage/headroom.ts";
import { BacklogLimiter } from "./backlog-limiter.ts";
import { DuplicateReader, findDuplicate, storeOnce, type Verification } from "./duplicates.ts";
import { GroupCommit } from "./group-commit.ts";

/** One message for one of a channel's streams. */
export interface ChannelWrite extends Write {
  /** The stream's id. Undefined while this process knows of no channel at the write's subject. */
  readonly uid: string | undefined;
  /**
   * Whether the event comes from a producer, rather than from Millrace itself. New events are the
   * first to be refused when storage is short. They must also never be stored twice, because the
   * second copy would get an `Idempotency-Key` of its own.
   */
  readonly isNew?: boolean;
  /**
   * The event already counts towards this Channel's backlog, as when a step stores it for itself
   * again. To refuse it at `--max-backlog` would keep a full Channel from ever draining.
   */
  readonly bypassesLimit?: boolean;
}

interface Parts {
  readonly jetStream: JetStream;
  readonly resources: Resources;
  readonly retention: Retention;
  readonly headroom: Headroom;
  readonly groupsWrites: () => boolean;
  readonly countScheduled: (uid: string) => Promise<number | undefined>;
}

/** Roughly how many bytes JetStream stores for a message, apart from its body. */
const OVERHEAD_BYTES = 512;
/**
 * The short timeout for writes to a stalled stream. After a failed disk write, nats-server 2.15
 * answers no publish to that stream.
 */
const STALLED_TIMEOUT_MS = 750;
const STALLED_FOR_MS = 60_000;

/**
 * Stores events in channels. Each write passes through these parts, in order:
 *
 * - {@link BacklogLimiter} refuses it if the channel's backlog is full.
 * - {@link Headroom} refuses it if storage is short.
 * - {@link storeOnce} checks any answer of "duplicate".
 * - {@link GroupCommit} sends it, in one batch with other writes where that is possible.
 */
export class ChannelWriter {
  readonly #parts: Parts;
  readonly #groupCommit: GroupCommit;
  readonly #duplicates: DuplicateReader;
  readonly #limiters = new Map<string, BacklogLimiter>();
  /** For the writes that no backlog refuses. They still need the check that the stream is sound. */
  readonly #unlimited = new Map<string, BacklogLimiter>();
  /** For each stalled stream, when a write last timed out. A stored write removes the entry. */
  readonly #stalls = new Map<string, number>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#groupCommit = new GroupCommit(parts.jetStream.client);
    this.#duplicates = new DuplicateReader(parts.jetStream);
    parts.jetStream.client.on("reconnect", () => this.#stalls.clear());
  }

  /** Whether the latest write to this stream timed out, although NATS was connected. */
  isStalled(uid: string): boolean {
    const sinceMs = this.#stalls.get(uid);
    return sinceMs !== undefined && performance.now() - sinceMs < STALLED_FOR_MS;
  }

  forget(uid: string): void {
    this.#limiters.delete(uid);
    this.#unlimited.delete(uid);
    this.#stalls.delete(uid);
  }

  async publish(write: ChannelWrite): Promise<Published> {
    const { uid } = write;
    if (uid === undefined) return REQUEST_FAILURES.noResponders;
    const limiter = this.#limiterOf(uid, write.bypassesLimit);
    const bytes = write.message.body.length + OVERHEAD_BYTES;
    const result = await limiter.during(() =>
      this.#parts.headroom.during(bytes, write.isNew ?? false, () =>
        this.#storeMakingRoom(write, uid, limiter),
      ),
    );
    if (result.kind !== "full" || limiter.isReplicated) return result;
    // A resend of a stored event needs no room, and so should succeed.
    return (await this.#findRepeat(write, limiter)) ?? result;
  }

  /** Finds an earlier copy of this write, and stores nothing. A cluster cannot be asked. */
  async findStored(write: ChannelWrite): Promise<Published | undefined> {
    const { streamReplicas } = this.#parts.resources.settings;
    if (write.uid === undefined || streamReplicas > 1) return undefined;
    return this.#findRepeat(write, this.#limiterOf(write.uid));
  }

  /** If the stream or the storage is full, trims finished events and tries once more. */
  async #storeMakingRoom(
    write: ChannelWrite,
    uid: string,
    limiter: BacklogLimiter,
  ): Promise<Published> {
    const result = await this.#store(write, uid, limiter);
    this.#trackStall(uid, result);
    if (result.kind !== "full") return result;
    const { resources, retention, headroom } = this.#parts;
    if (result.bound !== "limit") await headroom.makeRoom();
    else await retention.trim(uid, resources.settings.maxBacklogBytes > 0 ? 0 : 1);
    const repeated = await this.#store(write, uid, limiter);
    this.#trackStall(uid, repeated);
    return repeated;
  }

  #store(write: ChannelWrite, uid: string, limiter: BacklogLimiter): Promise<Published> {
    const { subject, message, id, isNew } = write;
    if (id === undefined) return this.#send(write, uid, false).then(sentWithoutId);
    // If the stream keeps no finished events, a duplicate cannot be verified by reading it. The
    // event is then sent outside any batch, where a duplicate needs no verification.
    const isAlone = isNew === true && !limiter.keepsFinished;
    const sendUnder = (current: string): Promise<Published | Duplicate> =>
      this.#send({ subject, message, id: current }, uid, isAlone);
    const send = (current: string): Promise<Published | Duplicate> =>
      isNew && id && current !== id
        ? this.#keepAlias(id, current).then((failure) => failure ?? sendUnder(current))
        : sendUnder(current);
    return storeOnce(this.#startingId(write), send, (duplicate, current) =>
      isAlone ? true : this.#verify(write, duplicate, current, limiter),
    );
  }

  #send(write: Write, uid: string, isAlone: boolean): Promise<Published | Duplicate> {
    const { jetStream, groupsWrites } = this.#parts;
    const isStalled = this.#stalls.size > 0 && this.isStalled(uid);
    const timeoutMs = isStalled ? STALLED_TIMEOUT_MS : undefined;
    return groupsWrites() && !isAlone && !isStalled
      ? this.#groupCommit.publish(uid, write)
      : publishWithId(jetStream.client, write.subject, write.message, write.id, timeoutMs);
  }

  #trackStall(uid: string, result: Published): void {
    if (result === REQUEST_FAILURES.timeout) this.#stalls.set(uid, performance.now());
    else if (result.kind === "stored") this.#stalls.delete(uid);
  }

  #verify(
    write: Write,
    duplicate: Duplicate,
    id: string,
    limiter: BacklogLimiter,
  ): Promise<Verification> {
    return this.#duplicates.verify(duplicate, id, write.message.body.length, () =>
      limiter.hasWatched(duplicate.sequence),
    );
  }

  #startingId({ id = "", isNew }: ChannelWrite): string {
    return (isNew && id && this.#parts.resources.aliasOf(id)) || id;
  }

  /**
   * Records a substitute id before the event is stored under it. At its next restart, NATS forgets
   * the original id, since no stored message carries it. Without this record, a resend would then
   * be accepted under the original id, and the event would be stored twice.
   */
  async #keepAlias(id: string, alias: string): Promise<Published | undefined> {
    try {
      await this.#parts.resources.writeAlias(id, alias);
      return undefined;
    } catch (error) {
      return { kind: "unavailable", cause: messageOf(error) };
    }
  }

  async #findRepeat(write: ChannelWrite, limiter: BacklogLimiter): Promise<Published | undefined> {
    if (write.id === undefined) return undefined;
    const id = this.#startingId(write);
    const answer = await findDuplicate(this.#parts.jetStream.client, write.subject, id);
    if (answer === undefined) return undefined;
    if ((await this.#verify(write, answer, id, limiter)) !== true) return undefined;
    return { kind: "stored", sequence: answer.sequence, isRepeat: true };
  }

  #limiterOf(uid: string, bypassesLimit = false): BacklogLimiter {
    const { jetStream, resources, countScheduled } = this.#parts;
    const limiters = bypassesLimit ? this.#unlimited : this.#limiters;
    const known = limiters.get(uid);
    if (known) return known;
    const limiter = bypassesLimit
      ? new BacklogLimiter(jetStream, uid, () => Number.POSITIVE_INFINITY)
      : new BacklogLimiter(jetStream, uid, () => resources.settings.maxBacklog, countScheduled);
    limiters.set(uid, limiter);
    return limiter;
  }
}

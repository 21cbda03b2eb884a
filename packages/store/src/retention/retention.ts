import { historyOfStream } from "@millrace/model";
import { coalesce, type Log, messageOf, RepeatedWarning } from "@millrace/runtime";
import type { Bindings } from "../kv/bindings.ts";
import type { Holds } from "../kv/holds.ts";
import type { Resources } from "../kv/resources.ts";
import { ignoreErrors } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import type { Channels } from "../streams/channels.ts";
import { RETENTION } from "../streams/consumer-list.ts";
import { type Snapshot, streamInfoOf } from "../streams/snapshot.ts";
import { finishedByAll, noteCheckpoint } from "./checkpoints.ts";
import { trimInterval } from "./plan.ts";
import { addRetention, hasRoomForRetention } from "./retention-consumer.ts";
import { trim } from "./trim.ts";

interface Parts {
  readonly jetStream: JetStream;
  readonly resources: Resources;
  readonly bindings: Bindings;
  readonly holds: Holds;
  readonly channels: Channels;
  readonly log: Log;
}

/** What this process knows of one stream's trims. */
interface Trims {
  readonly run: () => Promise<void>;
  /** The smallest `share` that any caller has asked of the next trim. */
  share: number;
  /** The latest horizon that a caller has asked of the next trim. */
  horizonMs: number;
  checkpointAtMs: number;
  /** The acknowledged sequence at which a dispatcher in this process last asked for a trim. */
  sequence: number;
  /** The bytes of the events that this process has finished since then. */
  bytesSince: number;
}

/** Whether {@link Retention.reconcile} has nothing to do for a stream with this many readers. */
export function isRetentionReconciled({ info, retention }: Snapshot, readers: number): boolean {
  return (retention !== undefined) === (readers > 0 && hasRoomForRetention(info, readers));
}

/**
 * Keeps each channel's finished events for history, and at least for the dedupe window. It then
 * removes them in bulk, which is called a trim. While an event is kept, JetStream remembers its `Nats-Msg-Id` across a restart,
 * and a duplicate can be verified by reading the event.
 *
 * Any process may trim, and several may at once, because a trim removes only what no reader needs.
 */
export class Retention {
  readonly #parts: Parts;
  readonly #trims = new Map<string, Trims>();
  readonly #earlyTrimWarning: RepeatedWarning;
  readonly #retentionOffWarning: RepeatedWarning;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#earlyTrimWarning = new RepeatedWarning(parts.log);
    this.#retentionOffWarning = new RepeatedWarning(parts.log);
  }

  /** Adds or removes the retention consumer. A channel with no reader keeps nothing. */
  async reconcile(uid: string, readers: number): Promise<void> {
    const { jetStream } = this.#parts;
    const info = await streamInfoOf(jetStream, uid);
    if (info === undefined) return;
    const { name, description, max_consumers } = info.config;
    if (readers > 0 && hasRoomForRetention(info, readers)) return addRetention(jetStream, info);

    await ignoreErrors(["consumerNotFound"], jetStream.manager.consumers.delete(name, RETENTION));
    if (readers === 0) return;
    this.#retentionOffWarning.warn(
      `${description || name}: keeping finished events is off, as NATS allows its stream only ` +
        `${max_consumers} consumers (max_consumers); a restart of NATS forgets their keys`,
    );
  }

  /** Trims one stream. It never rejects, since the next trim does whatever this one could not. */
  trim(uid: string, share = 1): Promise<void> {
    const trims = this.#trimsOf(uid);
    trims.share = Math.min(trims.share, share);
    return trims.run();
  }

  /**
   * Trims every stream when storage is short. `share` is the fraction of finished events to keep.
   */
  async trimAll(share: number): Promise<void> {
    await mapConcurrently(await this.#parts.channels.uids(), (uid) => this.trim(uid, share));
  }

  /** Trims every stream of the history that was stored by this time. Producers' keys stay. */
  async trimAllUpTo(horizonMs: number): Promise<void> {
    await mapConcurrently(await this.#parts.channels.uids(), (uid) => {
      const trims = this.#trimsOf(uid);
      trims.horizonMs = Math.max(trims.horizonMs, horizonMs);
      return trims.run();
    });
  }

  /** A dispatcher calls this after each group of acks, so that a busy stream is trimmed in time. */
  noteFinished(uid: string, lastSequence: number, bytes: number): void {
    const trims = this.#trimsOf(uid);
    const interval = trimInterval(this.#parts.resources.settings);
    trims.bytesSince += bytes;
    const isFar = lastSequence - trims.sequence >= interval.events;
    if (!isFar && trims.bytesSince < interval.bytes) return;
    trims.sequence = lastSequence;
    trims.bytesSince = 0;
    void trims.run();
  }

  forget(uid: string): void {
    this.#trims.delete(uid);
  }

  #trimsOf(uid: string): Trims {
    const known = this.#trims.get(uid);
    if (known) return known;
    const trims: Trims = {
      run: coalesce(() => this.#run(uid, trims)),
      share: 1,
      horizonMs: 0,
      checkpointAtMs: Number.NEGATIVE_INFINITY,
      sequence: 0,
      bytesSince: 0,
    };
    this.#trims.set(uid, trims);
    return trims;
  }

  async #run(uid: string, trims: Trims): Promise<void> {
    const { jetStream, resources, bindings, holds, log } = this.#parts;
    const { share, horizonMs } = trims;
    // A trim makes a backup begin again, which only a shortage of storage is worth.
    if (holds.isHeldForBackup && share === 1) return;
    trims.share = 1;
    const { keepMs } = historyOfStream(uid, resources);
    const readerUids = bindings.readersOf(uid);
    try {
      const { settings } = resources;
      const checkpointedUpTo = finishedByAll(resources.checkpointOf(uid));
      const request = { uid, settings, keepMs, horizonMs, share, readerUids, checkpointedUpTo };
      const { isEarly, hasMore, settledUpTo } = await trim(jetStream, request);
      if (isEarly) this.#warnOfEarlyTrim(share);
      if (hasMore) void trims.run();
      else if (trims.horizonMs === horizonMs) trims.horizonMs = 0;
      if (settledUpTo > 0 && this.#isCheckpointDue(trims)) {
        trims.checkpointAtMs = performance.now();
        await noteCheckpoint(this.#parts, uid, settledUpTo);
      }
    } catch (err) {
      log.debug({ err }, `cannot trim a channel: ${messageOf(err)}`);
    }
  }

  /** Every process hears of each checkpoint, so a stream gets only two in each dedupe window. */
  #isCheckpointDue({ checkpointAtMs }: Trims): boolean {
    return performance.now() - checkpointAtMs >= this.#parts.resources.settings.dedupeWindowMs / 2;
  }

  #warnOfEarlyTrim(share: number): void {
    const cause = share < 1 ? "storage is short" : "of --max-backlog or --max-backlog-bytes";
    this.#earlyTrimWarning.warn(
      `finished events are removed before --dedupe-window is over, because ${cause}; ` +
        "a resend of one of them may be delivered again",
    );
  }
}

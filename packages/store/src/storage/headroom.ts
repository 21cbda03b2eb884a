import { setTimeout as sleep } from "node:timers/promises";
import { MIB } from "@millrace/model";
import { coalesce, type Log, RepeatedWarning } from "@millrace/runtime";
import type { Resources } from "../kv/resources.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { FULL, type Published, type StorageBound } from "../nats/publish.ts";
import type { Retention } from "../retention/retention.ts";
import { accountStorage, unreservedBytes } from "./limits.ts";

export interface Space {
  readonly totalBytes: number;
  readonly freeBytes: number;
}

/** The disk that NATS writes to. */
export interface Disk {
  space(): Promise<Space>;
  /** Whether a write to it has failed. NATS then stores nothing more until it is restarted. */
  readonly hasFailed: boolean;
}

export type Shortage = StorageBound | "failedDisk";

interface Parts {
  readonly jetStream: JetStream;
  readonly resources: Resources;
  readonly retention: Retention;
  /** Keeps only the newest `share` of history, from 0 to 1. */
  readonly shrinkHistory: (share: number) => Promise<void>;
  readonly log: Log;
  readonly disk: Disk | undefined;
}

/**
 * The last measurement of the tighter of the two bounds: JetStream's storage limit, or the disk.
 */
interface Measure {
  readonly bound: StorageBound;
  readonly freeBytes: number;
  readonly reserveBytes: number;
}

const LARGEST_RESERVE_BYTES = 128 * MIB;
const MEASURE_MS = 1_000;
/**
 * A write goes ahead without a new measurement only if there is room for this many times the bytes
 * written. One event can be stored many times on its way, and other processes write too.
 */
const AMPLIFICATION = 8;
const UNBOUNDED: Measure = {
  bound: "storage",
  freeBytes: Number.POSITIVE_INFINITY,
  reserveBytes: 0,
};

/**
 * Keeps a reserve of storage free. If storage filled up completely, no reply could be stored, so no
 * event could finish and free space. No pause or deletion could be recorded either.
 *
 * New events must leave the whole reserve free. Replies, routed events and replays may use three
 * quarters of it. The last quarter is for dead letters and for writes to the buckets.
 */
export class Headroom {
  readonly #parts: Parts;
  readonly #warning: RepeatedWarning;
  #measure = UNBOUNDED;
  #measuredAtMs = Number.NEGATIVE_INFINITY;
  /** The bytes that the last measurement may have missed: writes under way then, or begun since. */
  #writtenBytes = 0;
  #inFlightBytes = 0;
  #waiting = 0;
  /**
   * Set once a new event has been refused. New events then need an eighth more than the reserve, so
   * that the process does not flip between refusing and accepting.
   */
  #isRefusing = false;
  #nextTrimMs = 0;
  #usedBytes = 0;
  #server: { readonly epoch: number; readonly limitBytes: number } | undefined;

  readonly measure = coalesce(() => this.#read());

  /** Removes the finished events of all streams. This runs for at most a fifth of the time. */
  readonly makeRoom = coalesce(() => this.#trimAll(0));

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#warning = new RepeatedWarning(parts.log);
  }

  /** What makes this process refuse new events, if anything does. */
  get shortage(): Shortage | undefined {
    if (this.#parts.disk?.hasFailed) return "failedDisk";
    return this.#spareBytes(true) <= 0 ? this.#measure.bound : undefined;
  }

  /** What the account's streams held at the last measurement. */
  get usedBytes(): number {
    return this.#usedBytes;
  }

  /** Runs `write` if there is room for it. Writes start in the order of these calls. */
  async during(bytes: number, isNew: boolean, write: () => Promise<Published>): Promise<Published> {
    if (this.#parts.disk?.hasFailed) return { kind: "unavailable", cause: FULL.failedDisk };
    this.#refreshIfOld();
    const isAmple = (this.#writtenBytes + bytes) * AMPLIFICATION <= this.#spareBytes(isNew);
    if ((!isAmple || this.#waiting > 0) && !(await this.#findRoom(bytes, isNew))) {
      return { kind: "full", bound: this.#measure.bound };
    }
    this.#writtenBytes += bytes;
    this.#inFlightBytes += bytes;
    try {
      return await write();
    } finally {
      this.#inFlightBytes -= bytes;
    }
  }

  /** Measures once a second, so that the gateway can show a shortage even while no events come. */
  async watch(): Promise<void> {
    while (!this.#parts.jetStream.client.nats.isClosed()) {
      await this.measure();
      const { reserveBytes } = this.#measure;
      // When space gets low, remove the older half of the finished events. In a shortage, remove
      // all.
      if (this.#spareBytes(true) < reserveBytes) await this.#trimAll(this.shortage ? 0 : 0.5);
      await sleep(MEASURE_MS, undefined, { ref: false });
    }
  }

  async #findRoom(bytes: number, isNew: boolean): Promise<boolean> {
    const fits = (): boolean => this.#writtenBytes + bytes <= this.#spareBytes(isNew);
    this.#waiting++;
    await this.measure();
    if (!fits()) await this.makeRoom();
    this.#waiting--;
    const hasRoom = fits();
    if (isNew && !hasRoom) this.#isRefusing = true;
    if (!hasRoom) this.#warning.warn(`events are refused or held: ${FULL[this.#measure.bound]}`);
    return hasRoom;
  }

  #spareBytes(isNew: boolean): number {
    const { freeBytes, reserveBytes } = this.#measure;
    if (!isNew) return freeBytes - reserveBytes / 4;
    return freeBytes - reserveBytes * (this.#isRefusing ? 1.125 : 1);
  }

  #refreshIfOld(): void {
    if (performance.now() - this.#measuredAtMs < MEASURE_MS) return;
    this.#measuredAtMs = performance.now();
    void this.measure();
  }

  async #trimAll(share: number): Promise<void> {
    const startMs = performance.now();
    if (startMs < this.#nextTrimMs) return;
    // History goes first. Producers' keys go only if that frees too little.
    const { freeBytes } = this.#measure;
    await this.#parts.shrinkHistory(share).catch(() => undefined);
    await this.measure();
    const hasGainedLittle = this.#measure.freeBytes - freeBytes < this.#measure.reserveBytes / 16;
    if (hasGainedLittle || this.shortage) {
      await this.#parts.retention.trimAll(share).catch(() => undefined);
    }
    // Only a full trim delays the next one, since a full trim may be needed right after a partial
    // one.
    if (share === 0) this.#nextTrimMs = performance.now() + 4 * (performance.now() - startMs);
    await this.measure();
  }

  /** Measures the free space. While NATS does not answer, the last measurement stays in use. */
  async #read(): Promise<void> {
    const uncounted = this.#writtenBytes - this.#inFlightBytes;
    const [storage, disk] = await Promise.all([
      this.#readStorage().catch(() => undefined),
      this.#parts.disk?.space().catch(() => undefined),
    ]);
    const measures = [
      storage ? measureOf("storage", storage) : this.#measure,
      ...(disk ? [measureOf("disk", disk)] : []),
    ];
    const spareOf = ({ freeBytes, reserveBytes }: Measure): number => freeBytes - reserveBytes;
    this.#measure = measures.reduce((a, b) => (spareOf(b) < spareOf(a) ? b : a));
    this.#measuredAtMs = performance.now();
    this.#writtenBytes -= uncounted;
    this.#isRefusing &&= this.#spareBytes(true) <= 0;
  }

  async #readStorage(): Promise<Space> {
    const { jetStream, resources } = this.#parts;
    const { epoch } = jetStream.client;
    const account = await accountStorage(jetStream, resources.settings.streamReplicas);
    this.#usedBytes = account.usedBytes;
    if (this.#server?.epoch !== epoch) {
      this.#server = {
        epoch,
        limitBytes: (await unreservedBytes(jetStream)) + account.reservedBytes,
      };
    }
    const totalBytes = Math.min(account.limitBytes, this.#server.limitBytes);
    return { totalBytes, freeBytes: totalBytes - account.usedBytes };
  }
}

function measureOf(bound: StorageBound, { totalBytes, freeBytes }: Space): Measure {
  return { bound, freeBytes, reserveBytes: Math.min(totalBytes / 4, LARGEST_RESERVE_BYTES) };
}

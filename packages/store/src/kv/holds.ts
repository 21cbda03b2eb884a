import { ConflictError } from "../nats/errors.ts";
import type { Bucket } from "./bucket.ts";

export const HOLD = "hold.";
const BACKUP = `${HOLD}backup`;
export const RESTORE_HOLD = `${HOLD}restore`;

/** A backup's hold ends by itself this long after its last renewal. */
export const BACKUP_HOLD_MS = 5_000;

export interface RestoreHold {
  readonly since: string;
}

/**
 * The two holds that stop every delivery of a mesh: one while a backup is copied, and one from a
 * restore until `resume --all`. They are stored beside the bindings, so the fence reads them too.
 *
 * A backup's hold must not outlive its gateway. Each process times it from the moment at which it
 * saw the last renewal, so no two clocks are compared.
 */
export class Holds {
  readonly #bucket: Bucket;
  /** Zero while no backup's hold is stored. */
  #backupEndsAtMs = 0;
  #restore: RestoreHold | undefined;

  constructor(bucket: Bucket) {
    this.#bucket = bucket;
    bucket.on("change", (changes) => {
      for (const { key, after } of changes) {
        if (key === BACKUP) this.#backupEndsAtMs = after ? performance.now() + BACKUP_HOLD_MS : 0;
        if (key === RESTORE_HOLD) this.#restore = after as RestoreHold | undefined;
      }
    });
  }

  /** Whether deliveries and timers must wait. */
  get isHeld(): boolean {
    return this.#restore !== undefined || this.isHeldForBackup;
  }

  get isHeldForBackup(): boolean {
    return this.#backupEndsAtMs !== 0 && performance.now() < this.#backupEndsAtMs;
  }

  /** When the mesh was restored, if it has not been resumed since. */
  get restoredAt(): string | undefined {
    return this.#restore?.since;
  }

  /** Takes or renews the hold. Resolves to false if another backup has it. */
  async holdForBackup(backupId: string): Promise<boolean> {
    await this.#bucket.sync();
    const held = this.#backup;
    if (this.isHeldForBackup && held?.backupId !== backupId) return false;
    return this.#replace(BACKUP, { backupId }, held);
  }

  async releaseBackup(backupId: string): Promise<void> {
    await this.#bucket.sync();
    const held = this.#backup;
    if (held?.backupId === backupId) await this.#replace(BACKUP, undefined, held);
  }

  /** A process that starts cannot tell how old a stored hold is, and would wait it out again. */
  async removeExpired(): Promise<void> {
    const held = this.#backup;
    if (held && !this.isHeldForBackup) await this.#replace(BACKUP, undefined, held);
  }

  /** Resolves to whether this call ended a restore's hold. */
  async releaseRestore(): Promise<boolean> {
    await this.#bucket.sync();
    return this.#restore !== undefined && this.#replace(RESTORE_HOLD, undefined, this.#restore);
  }

  get #backup(): { readonly backupId: string } | undefined {
    return this.#bucket.entry(BACKUP)?.value as { backupId: string } | undefined;
  }

  /** Resolves to false if someone else wrote first. */
  async #replace(
    key: string,
    value: object | undefined,
    previous: object | undefined,
  ): Promise<boolean> {
    try {
      await this.#bucket.write(key, value, previous);
      return true;
    } catch (error) {
      if (error instanceof ConflictError) return false;
      throw error;
    }
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { coalesce } from "@millrace/runtime";

const RECHECK_MS = 100;

/**
 * Is open only while this replica holds every unacknowledged message of its consumer.
 *
 * JetStream delivers new messages in order, but goes on with them while earlier ones are still with
 * a dead replica, or were lost on the way. A missing message could belong to any key. So after any
 * gap, the guard stays shut until the missing messages have been redelivered here.
 */
export class GapGuard {
  readonly #holdsAllUnacked: () => Promise<boolean>;
  #isOpen = false;
  #position: number | undefined;
  #gaps = 0;

  /** Resolves after one check of the consumer, whether or not that opened the guard. */
  readonly tryOpening = coalesce(async () => {
    if (this.#isOpen) return;
    const gaps = this.#gaps;
    const holdsAllUnacked = await this.#holdsAllUnacked().catch(() => false);
    this.#isOpen = holdsAllUnacked && gaps === this.#gaps;
    if (!holdsAllUnacked) await sleep(RECHECK_MS);
  });

  constructor(holdsAllUnacked: () => Promise<boolean>) {
    this.#holdsAllUnacked = holdsAllUnacked;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** `position` is the consumer's count of its deliveries, so a jump means that one went missing. */
  received(position: number): void {
    if (position - 1 !== this.#position) this.shut();
    this.#position = position;
  }

  shut(): void {
    this.#isOpen = false;
    this.#gaps++;
  }
}

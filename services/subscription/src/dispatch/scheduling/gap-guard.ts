import { setTimeout as sleep } from "node:timers/promises";
import { coalesce } from "@millrace/store";

const RECHECK_MS = 100;

/**
 * Says whether this replica holds every event that its consumer has handed out.
 *
 * JetStream hands out new events in order, but goes on with them while earlier ones are still with
 * a dead replica, or were lost on the way. So after any gap, no key is safe until those are back.
 */
export class GapGuard {
  readonly #holdsAllUnacked: () => Promise<boolean>;
  #isOpen = false;
  #position: number | undefined;
  #gaps = 0;

  /** Resolves after one look, whether or not that opened it. */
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

  received(position: number): void {
    if (position - 1 !== this.#position) this.shut();
    this.#position = position;
  }

  shut(): void {
    this.#isOpen = false;
    this.#gaps++;
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { shared } from "@millrace/store";

const RECHECK_MS = 100;

/**
 * Says whether this replica holds every event that its consumer has handed out.
 *
 * JetStream hands out new events in order, but goes on with them while earlier ones are still with
 * a dead replica, or were lost on the way. So after any gap, no key is safe until those are back.
 */
export class Gate {
  readonly #holdsAll: () => Promise<boolean>;
  #isOpen = false;
  #position: number | undefined;
  #gaps = 0;

  /** Resolves after one look, whether or not that opened it. */
  readonly tryOpening = shared(async () => {
    if (this.#isOpen) return;
    const gaps = this.#gaps;
    const holdsAll = await this.#holdsAll().catch(() => false);
    this.#isOpen = holdsAll && gaps === this.#gaps;
    if (!holdsAll) await sleep(RECHECK_MS);
  });

  constructor(holdsAll: () => Promise<boolean>) {
    this.#holdsAll = holdsAll;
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

const BURST = 200;
const PER_SECOND = 10;

/**
 * Decides whether removing a dead letter also overwrites its bytes. `erase` cannot reach a letter
 * that is already gone, so that is the last chance. But nats-server 2.15 takes about 20 ms for it
 * in a full file, and stores no new letter meanwhile. So only a burst, and then a trickle, get it.
 */
export class OverwriteBudget {
  #left = BURST;
  #countedAtMs = 0;

  take(nowMs: number): boolean {
    this.#left = Math.min(BURST, this.#left + ((nowMs - this.#countedAtMs) * PER_SECOND) / 1_000);
    this.#countedAtMs = nowMs;
    if (this.#left < 1) return false;
    this.#left--;
    return true;
  }
}

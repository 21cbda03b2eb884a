const BURST_MS = 10_000;
/** Beyond a burst, overwriting may take this part of the time. */
const SHARE = 0.1;

/**
 * Decides whether removing a dead letter also overwrites its bytes. `erase` cannot reach a letter
 * that is already gone, so that is the last chance. But nats-server 2.15 then writes the letter's whole
 * file again, which takes about 20 ms for a full one, and stores no new letter meanwhile. Without a
 * budget, a replay of 100,000 letters would take over half an hour.
 */
export class OverwriteBudget {
  readonly #now: () => number;
  readonly #burstMs: number;
  #leftMs: number;
  #countedAtMs: number;
  #underWay = 0;

  constructor(now: () => number = () => performance.now(), burstMs = BURST_MS) {
    this.#burstMs = burstMs;
    this.#leftMs = burstMs;
    this.#now = now;
    this.#countedAtMs = now();
  }

  /** Runs `remove`, and tells it whether to overwrite. */
  async during(remove: (overwrite: boolean) => Promise<void>): Promise<void> {
    this.#count();
    if (this.#leftMs <= 0) return remove(false);
    this.#underWay++;
    try {
      await remove(true);
    } finally {
      this.#count();
      this.#underWay--;
    }
  }

  /** The server works on one removal at a time, so time is spent once however many are waiting. */
  #count(): void {
    const nowMs = this.#now();
    const rate = this.#underWay > 0 ? SHARE - 1 : SHARE;
    this.#leftMs = Math.min(this.#burstMs, this.#leftMs + (nowMs - this.#countedAtMs) * rate);
    this.#countedAtMs = nowMs;
  }
}

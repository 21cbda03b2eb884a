/** Timers fire late. This much lateness is made up for, so that the rate is not lower than asked. */
const SLACK_MS = 20;
/** A fencing read that takes longer was held up, as by a pause, and is not made up for. */
const SLOWEST_READ_MS = 200;

/** Spaces calls evenly. A quiet spell earns no burst. */
export class RateLimiter {
  #lastMs = Number.NEGATIVE_INFINITY;

  /** When the next call may start. */
  dueMs(rate: number | undefined): number {
    return rate === undefined ? Number.NEGATIVE_INFINITY : this.#lastMs + 1000 / rate;
  }

  /** Returns a function that takes this start back, unless another has come after it. */
  started(rate: number | undefined, nowMs: number, fencingMs = 0): () => void {
    const previousMs = this.#lastMs;
    const dueMs = this.dueMs(rate);
    const excusedMs = SLACK_MS + (fencingMs <= SLOWEST_READ_MS ? fencingMs : 0);
    const startMs = nowMs - dueMs <= excusedMs ? dueMs : nowMs;
    this.#lastMs = startMs;
    return () => {
      if (this.#lastMs === startMs) this.#lastMs = previousMs;
    };
  }
}

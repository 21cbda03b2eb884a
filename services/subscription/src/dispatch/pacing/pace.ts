/** Timers fire late. This much lateness is made up for, so that the rate is not lower than asked. */
const SLACK_MS = 20;

/** Spaces calls evenly. A quiet spell earns no burst. */
export class Pace {
  #lastMs = Number.NEGATIVE_INFINITY;

  /** When the next call may start. */
  dueMs(rate: number | undefined): number {
    return rate === undefined ? Number.NEGATIVE_INFINITY : this.#lastMs + 1000 / rate;
  }

  started(rate: number | undefined, nowMs: number): void {
    const dueMs = this.dueMs(rate);
    this.#lastMs = nowMs - dueMs <= SLACK_MS ? dueMs : nowMs;
  }
}

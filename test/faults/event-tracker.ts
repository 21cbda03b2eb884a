import { endsOf } from "./events.ts";
import type { History } from "./history.ts";

/** Tracks which events the mesh accepted, and which reached their final subscribers. */
export class EventTracker {
  readonly accepted = new Set<number>();
  /** Events that passed through a mix of steps from before and after an edit. */
  readonly mixed = new Set<number>();
  /** Events whose data changed on the way. */
  readonly altered = new Set<number>();
  /** The longest time in which no event reached a final subscriber. */
  longestGapMs = 0;
  readonly #histories = new Map<number, History>();
  #reached = 0;
  #lastArrivalAtMs: number | undefined;

  historyOf(event: number) {
    if (!this.#histories.has(event)) {
      this.#histories.set(event, { sends: [], calls: [], arrivals: [] });
    }
    return this.#histories.get(event)!;
  }

  arrive(end: string, event: number) {
    if (this.historyOf(event).arrivals.push(end) === 1) this.#reached++;
    const nowMs = performance.now();
    this.longestGapMs = Math.max(this.longestGapMs, nowMs - (this.#lastArrivalAtMs ?? nowMs));
    this.#lastArrivalAtMs = nowMs;
  }

  /**
   * An estimate of the events accepted and not yet delivered, good enough to pace the producers.
   */
  get underWay() {
    return this.accepted.size - this.#reached;
  }

  /** Accepted events that have yet to reach one of their ends. */
  get missing() {
    return [...this.accepted].filter((event) => {
      const { arrivals } = this.historyOf(event);
      return endsOf(event).some((end) => !arrivals.includes(end));
    });
  }
}

/** Every 50th event is refused by the last step, and must end as a dead letter. */
export const isPoison = (event: number) => event % 50 === 0;

/** Every 20th event fails once on its way, and must be retried. */
export const isFlaky = (event: number) => event % 20 === 1;

/** What went in, and what came out at the far end. */
export class Tally {
  readonly accepted = new Set<number>();
  /** How often each event was taken by the last step, or by the sink. */
  readonly #delivered = new Map<number, number>();
  readonly #sunk = new Map<number, number>();
  /** Events that passed through steps that were never one list. */
  readonly mixed: string[] = [];
  lastArrivalAt = performance.now();
  #longestGapMs = 0;

  arrive(where: "end" | "sink", event: number) {
    const counts = where === "end" ? this.#delivered : this.#sunk;
    counts.set(event, (counts.get(event) ?? 0) + 1);
    const now = performance.now();
    this.#longestGapMs = Math.max(this.#longestGapMs, now - this.lastArrivalAt);
    this.lastArrivalAt = now;
  }

  /** Close enough to pace the producers by. */
  get underWay() {
    return this.accepted.size - this.#delivered.size - this.#sunk.size;
  }

  get missing() {
    return [...this.accepted].filter(
      (event) => !this.#delivered.has(event) && !this.#sunk.has(event),
    );
  }

  /** `stored` are the events that the mesh lists as dead letters. */
  report(stored: Set<number>) {
    const accepted = [...this.accepted];
    const lost = new Set(this.missing);
    const isMisplaced = (event: number) =>
      isPoison(event) ? !stored.has(event) : stored.has(event) || this.#sunk.has(event);
    const arrivals = [...this.#delivered.values(), ...this.#sunk.values()];
    return {
      accepted: accepted.length,
      delivered: accepted.filter((event) => this.#delivered.has(event)).length,
      dead: accepted.filter((event) => stored.has(event)).length,
      lost: lost.size,
      /** Of those, the ones that needed no retry: only a fault can have lost them. */
      lostToFaults: [...lost].filter((event) => !isFlaky(event)).length,
      misplaced: accepted.filter((event) => !lost.has(event) && isMisplaced(event)).length,
      mixed: this.mixed.length,
      repeated: arrivals.reduce((sum, times) => sum + times - 1, 0),
      longestGapMs: Math.round(this.#longestGapMs),
    };
  }
}

import type { Left } from "@millrace/api";

/** Counts the events that a command leaves as they are, by the reason. */
export class LeftCounter {
  readonly #counts = new Map<string, number>();

  add(cause: string, count = 1): void {
    if (count > 0) this.#counts.set(cause, (this.#counts.get(cause) ?? 0) + count);
  }

  get left(): Left {
    return [...this.#counts].map(([cause, count]) => ({ cause, count }));
  }
}

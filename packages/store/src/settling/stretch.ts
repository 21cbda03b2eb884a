/** Sequences from `from` to `to`, both included. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/**
 * The latest sequences of a stream that have all come to this replica, once each and in a row, and
 * of which it has given none back. So each is either still being worked on here, or is finished.
 */
export class Stretch {
  #from = 1;
  #to = 0;

  received(sequence: number): void {
    if (sequence <= this.#to) return this.break();
    if (sequence !== this.#to + 1) this.#from = sequence;
    this.#to = sequence;
  }

  /** Starts afresh with the next new sequence. */
  break(): void {
    this.#from = this.#to + 1;
  }

  /** Its part that comes before all that are still being worked on. It may be empty. */
  finishedBefore(unfinished: Iterable<{ readonly sequence: number }>): Span {
    let to = this.#to;
    for (const { sequence } of unfinished) to = Math.min(to, sequence - 1);
    return { from: this.#from, to };
  }
}

export function isWithin({ from, to }: Span, sequence: number): boolean {
  return from <= sequence && sequence <= to;
}

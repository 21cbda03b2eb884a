const FIRST_CAPACITY = 1_024;

/**
 * A binary heap of scheduled events, the earliest start first, and among equals the lowest sequence.
 * It keeps two numbers for each in typed arrays, so that a million take 16 MB.
 */
export class TimerHeap {
  #starts = new Float64Array(FIRST_CAPACITY);
  #sequences = new Float64Array(FIRST_CAPACITY);
  #size = 0;

  get size(): number {
    return this.#size;
  }

  /** Infinity if the heap is empty. */
  get earliestMs(): number {
    return this.#size === 0 ? Number.POSITIVE_INFINITY : this.#startAt(0);
  }

  /** The sequences of some early events that start by this time, which stay in the heap. */
  peek(startedByMs: number, count: number): number[] {
    const first = Array.from({ length: Math.min(count, this.#size) }, (_, index) => index);
    return first
      .filter((index) => this.#startAt(index) <= startedByMs)
      .map((index) => this.#sequenceAt(index));
  }

  push(startMs: number, sequence: number): void {
    if (this.#size === this.#starts.length) this.#grow();
    let at = this.#size++;
    this.#starts[at] = startMs;
    this.#sequences[at] = sequence;
    for (let parent = (at - 1) >> 1; at > 0 && this.#isBefore(at, parent); parent = (at - 1) >> 1) {
      this.#swap(at, parent);
      at = parent;
    }
  }

  /** Removes the earliest event, and returns its sequence. The heap must not be empty. */
  pop(): number {
    const sequence = this.#sequenceAt(0);
    this.#swap(0, --this.#size);
    for (let at = 0, child = 1; child < this.#size; child = 2 * at + 1) {
      if (child + 1 < this.#size && this.#isBefore(child + 1, child)) child++;
      if (!this.#isBefore(child, at)) break;
      this.#swap(at, child);
      at = child;
    }
    return sequence;
  }

  #startAt(index: number): number {
    return this.#starts[index] ?? 0;
  }

  #sequenceAt(index: number): number {
    return this.#sequences[index] ?? 0;
  }

  #isBefore(a: number, b: number): boolean {
    return (this.#startAt(a) - this.#startAt(b) || this.#sequenceAt(a) - this.#sequenceAt(b)) < 0;
  }

  #swap(a: number, b: number): void {
    const startMs = this.#startAt(a);
    const sequence = this.#sequenceAt(a);
    this.#starts[a] = this.#startAt(b);
    this.#sequences[a] = this.#sequenceAt(b);
    this.#starts[b] = startMs;
    this.#sequences[b] = sequence;
  }

  #grow(): void {
    const grown = (old: Float64Array): Float64Array<ArrayBuffer> => {
      const larger = new Float64Array(Math.ceil(old.length * 1.5));
      larger.set(old);
      return larger;
    };
    this.#starts = grown(this.#starts);
    this.#sequences = grown(this.#sequences);
  }
}

import type { DeadLetter, LetterGroupKey } from "@millrace/api";
import type { StoredLetter } from "@millrace/store";
import { presentLetter } from "../../dead-letters/present.ts";

type Slot = Pick<StoredLetter, "id" | "sequence">;
type Sample = Omit<DeadLetter, "eventJson">;

/**
 * The letters in one dead-letter stream that one Subscription failed in the same way. There can be
 * a million, so they are kept as arrays of numbers: 8 or 16 bytes for each, where an object would
 * take 56.
 */
export class FailureGroup {
  readonly key: LetterGroupKey;
  #sequences: number[] = [];
  /** Unset for the `dead` stream, where a letter's id is its sequence. */
  #ids: number[] | undefined;
  #newest: Slot | undefined;
  #sample: Sample;

  /** `first` becomes the sample. The caller must still `add` it. */
  constructor(key: LetterGroupKey, first: StoredLetter) {
    this.key = key;
    this.#ids = first.letterStream === "dead" ? undefined : [];
    this.#sample = sampleOf(first);
  }

  get size(): number {
    return this.#sequences.length;
  }

  /** In rising order. */
  get sequences(): readonly number[] {
    return this.#sequences;
  }

  get ids(): readonly number[] {
    return this.#ids ?? this.#sequences;
  }

  /** The letter that stands for them all: the newest, once that has been offered. */
  get sample(): Sample {
    return this.#sample;
  }

  /** The sequence of the newest letter, if the sample is of another. */
  get wanted(): number | undefined {
    return this.#newest?.id === Number(this.#sample.id) ? undefined : this.#newest?.sequence;
  }

  offer(letter: StoredLetter): void {
    if (letter.sequence === this.wanted) this.#sample = sampleOf(letter);
  }

  add({ id, sequence }: Slot): void {
    this.#sequences.push(sequence);
    this.#ids?.push(id);
    if (id > (this.#newest?.id ?? -1)) this.#newest = { id, sequence };
  }

  keep(isKept: (sequence: number) => boolean): void {
    const { sequences, ids } = this;
    if (sequences.every(isKept)) return;
    this.#sequences = [];
    this.#ids &&= [];
    this.#newest = undefined;
    sequences.forEach((sequence, at) => {
      if (isKept(sequence)) this.add({ id: ids[at] ?? sequence, sequence });
    });
  }
}

function sampleOf(letter: StoredLetter): Sample {
  const { eventJson: _eventJson, ...sample } = presentLetter(letter);
  return sample;
}

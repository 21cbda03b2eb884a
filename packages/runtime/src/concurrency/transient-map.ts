/** A copy waits for this many deletions, and one more for each entry, since its cost grows with those. */
const LEAST_DELETIONS_PER_COPY = 64;

/**
 * A map for entries that come and go with each event, such as the calls that are under way.
 *
 * V8 rebuilds a `Map`'s table after enough deletions, and leaves in the old table its entries and a
 * link to the new one. Once one table has reached the old generation, every later table and all that
 * it holds therefore survive until a full collection. This class moves its entries to a new `Map`
 * now and then, which breaks that chain.
 */
export class TransientMap<Key, Value> {
  #entries = new Map<Key, Value>();
  #deletions = 0;

  get size(): number {
    return this.#entries.size;
  }

  has(key: Key): boolean {
    return this.#entries.has(key);
  }

  get(key: Key): Value | undefined {
    return this.#entries.get(key);
  }

  set(key: Key, value: Value): void {
    this.#entries.set(key, value);
  }

  delete(key: Key): void {
    this.#entries.delete(key);
    if (++this.#deletions < LEAST_DELETIONS_PER_COPY + this.#entries.size) return;
    this.#deletions = 0;
    this.#entries = new Map(this.#entries);
  }

  /** The entries as they are now, in the order of insertion. */
  entries(): [Key, Value][] {
    return [...this.#entries];
  }

  /** The values as they are now, in the order of insertion. */
  values(): Value[] {
    return [...this.#entries.values()];
  }
}

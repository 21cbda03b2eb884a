/** Bounds the memory that large bodies take together. One that does not fit waits its turn. */
export class BodyBudget {
  readonly #budgetBytes: number;
  #usedBytes = 0;
  readonly #waiting: { readonly bytes: number; readonly admit: () => void }[] = [];

  constructor(budgetBytes: number) {
    this.#budgetBytes = budgetBytes;
  }

  /**
   * Runs `work`, and frees what it has reserved when it ends. Only its first call of `reserve`
   * takes effect, because two tasks that each held part of the budget and waited for more would
   * deadlock.
   */
  during<T>(work: (reserve: (bytes: number) => Promise<void>) => Promise<T>): Promise<T> {
    let admitted: Promise<void> | undefined;
    // Every event passes through here and few reserve anything, so only those few are waited for.
    const working = work((bytes) => (admitted ??= this.#reserve(bytes, () => working)));
    return working;
  }

  #reserve(bytes: number, ended: () => Promise<unknown>): Promise<void> {
    const admitted = new Promise<void>((admit) => this.#waiting.push({ bytes, admit }));
    const release = (): void => this.#release(bytes);
    admitted.then(ended).then(release, release);
    this.#release(0);
    return admitted;
  }

  #release(bytes: number): void {
    this.#usedBytes -= bytes;
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      if (this.#usedBytes > 0 && this.#usedBytes + next.bytes > this.#budgetBytes) return;
      this.#waiting.shift();
      this.#usedBytes += next.bytes;
      next.admit();
    }
  }
}

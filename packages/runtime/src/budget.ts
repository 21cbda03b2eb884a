/** Bounds the memory that large bodies take together. One that does not fit waits its turn. */
export class BodyBudget {
  readonly #budgetBytes: number;
  #usedBytes = 0;
  readonly #waiting: { readonly bytes: number; readonly admit: () => void }[] = [];

  constructor(budgetBytes: number) {
    this.#budgetBytes = budgetBytes;
  }

  /** Whatever `work` reserves is given back when it ends. */
  async during<T>(work: (reserve: (bytes: number) => Promise<void>) => Promise<T>): Promise<T> {
    let giveBack: (() => void) | undefined;
    try {
      return await work((bytes) => {
        const admitted = new Promise<void>((admit) => this.#waiting.push({ bytes, admit }));
        giveBack = () => void admitted.then(() => this.#release(bytes));
        this.#release(0);
        return admitted;
      });
    } finally {
      giveBack?.();
    }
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

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Collects the processes and folders that a case has started, and cleans them up at its end. */
export class Scope {
  static readonly #open = new Set<Scope>();
  readonly #stops: (() => unknown)[] = [];
  #closing: Promise<void> | undefined;

  static async run<T>(body: (scope: Scope) => Promise<T>): Promise<T> {
    const scope = new Scope();
    Scope.#open.add(scope);
    try {
      return await body(scope);
    } finally {
      await scope.#close();
      Scope.#open.delete(scope);
    }
  }

  static async closeAll(): Promise<void> {
    await Promise.all([...Scope.#open].map((scope) => scope.#close()));
  }

  onEnd(stop: () => unknown): void {
    this.#stops.push(stop);
  }

  folder(): string {
    const folder = mkdtempSync(join(tmpdir(), "millrace-bench-"));
    this.onEnd(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
    return folder;
  }

  #close(): Promise<void> {
    return (this.#closing ??= this.#stopAll());
  }

  /** Stops things in reverse order. A stop that fails must not leave the rest running. */
  async #stopAll(): Promise<void> {
    for (let stop = this.#stops.pop(); stop; stop = this.#stops.pop()) {
      await Promise.resolve().then(stop).catch(console.error);
    }
  }
}

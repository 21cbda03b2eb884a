import { once } from "node:events";
import { tell } from "../terminal/output.ts";

const DUPLICATE_SIGNAL_MS = 500;

/** The life of a server: what it has started, and the signal on which it stops. */
export class Lifetime {
  readonly #ending = new AbortController();
  readonly #stops: (() => unknown)[] = [];
  #failure: Error | undefined;
  #interruptedAt = 0;

  /** Runs `body`, then stops all that it started, last first, however it ended. */
  static async run(body: (lifetime: Lifetime) => Promise<void>): Promise<void> {
    const lifetime = new Lifetime();
    const onSignal = (): void => lifetime.#interrupt();
    process.on("SIGINT", onSignal).on("SIGTERM", onSignal).on("SIGHUP", onSignal);
    try {
      await body(lifetime);
    } catch (error) {
      // Work that the shutdown interrupted fails with an abort error, which is not worth reporting.
      if (!lifetime.signal.aborted) throw error;
    } finally {
      lifetime.#ending.abort();
      await lifetime.#stopAll();
    }
    if (lifetime.#failure) throw lifetime.#failure;
  }

  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  onEnd(stop: () => unknown): void {
    this.#stops.push(stop);
  }

  fail(error: Error): void {
    if (!this.signal.aborted) this.#failure = error;
    this.#ending.abort();
  }

  async ended(): Promise<void> {
    if (!this.signal.aborted) await once(this.signal, "abort");
  }

  /** Stops everything in reverse order. A part that fails to stop must not leave the rest running. */
  async #stopAll(): Promise<void> {
    for (const stop of this.#stops.reverse()) {
      try {
        await stop();
      } catch (error) {
        this.#failure ??= error as Error;
      }
    }
  }

  #interrupt(): void {
    if (!this.signal.aborted) {
      if (process.stderr.isTTY) tell("\nStopping, once the calls that are under way have ended.");
      this.#interruptedAt = performance.now();
      return this.#ending.abort();
    }
    // Under npm, one Ctrl-C arrives twice: from the terminal, and passed on by npm.
    if (performance.now() - this.#interruptedAt < DUPLICATE_SIGNAL_MS) return;
    tell("Stopping at once. Calls that were under way will be repeated.");
    process.exit(1);
  }
}

import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * Lets many callers share one run of `task`. A caller never joins a run that has already begun, so
 * its result is at least as fresh as its call. Only one run is under way at a time.
 */
export function coalesce<T>(task: () => Promise<T>): () => Promise<T> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;

  async function runNext(): Promise<T> {
    await running;
    await nextTurn();
    next = undefined;
    const run = task();
    running = run.catch(() => undefined);
    return run;
  }

  return () => (next ??= runNext());
}

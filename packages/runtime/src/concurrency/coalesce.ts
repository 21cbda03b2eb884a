import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * Lets many callers share one run of `task`, but only a run that begins after their call. One run
 * is under way at a time.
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

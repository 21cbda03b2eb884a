import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * Lets many callers share one run of `task`, but only a run that begins after their call. One run
 * is under way at a time.
 */
export function shared(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;

  async function runNext(): Promise<void> {
    await running;
    await nextTurn();
    next = undefined;
    const run = task();
    running = run.catch(() => undefined);
    await run;
  }

  return () => (next ??= runNext());
}

import type { Store } from "@millrace/store";

/** Changes come in bursts, and each callback may scan the whole catalog, so they are batched. */
const LOOK_EVERY_MS = 2;

/**
 * Calls `look` after the catalog changes, once for each burst. The pause grows with the time that
 * a look takes, so that watching a large mesh cannot crowd out its actors.
 */
export function onChanges({ resources }: Store, look: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  let lastLookMs = 0;
  const changed = (): void => {
    timer ??= setTimeout(run, Math.max(LOOK_EVERY_MS, lastLookMs * 4));
  };
  function run(): void {
    timer = undefined;
    const started = performance.now();
    look();
    lastLookMs = performance.now() - started;
  }

  resources.on("spec", changed).on("status", changed);
  return () => {
    clearTimeout(timer);
    resources.off("spec", changed).off("status", changed);
  };
}

/** Resolves once `condition` holds for the catalog, or after `waitMs`. */
export function waitUntil(store: Store, waitMs: number, condition: () => boolean): Promise<void> {
  if (condition()) return Promise.resolve();
  return new Promise((resolve) => {
    const timeout = setTimeout(finish, waitMs);
    const stopLooking = onChanges(store, () => {
      if (condition()) finish();
    });
    function finish(): void {
      clearTimeout(timeout);
      stopLooking();
      resolve();
    }
  });
}

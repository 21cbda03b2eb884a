import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Bindings } from "../kv/bindings.ts";
import { BACKUP_HOLD_MS, type Holds } from "../kv/holds.ts";
import { BackupError } from "./errors.ts";

export interface HoldParts {
  readonly holds: Holds;
  readonly bindings: Bindings;
}

const RENEW_MS = BACKUP_HOLD_MS / 5;
const TRY_AGAIN_MS = 250;

/**
 * Holds every delivery during `work`. If this process or NATS stalls, the hold lapses until the next
 * renewal, so `work` must check for itself that nothing has moved.
 */
export async function whileHeld<Result>(
  { holds, bindings }: HoldParts,
  work: () => Promise<Result>,
): Promise<Result> {
  const backupId = randomUUID();
  // Another backup may end meanwhile, and the hold of one that has died is sure to.
  const giveUpAtMs = performance.now() + BACKUP_HOLD_MS + RENEW_MS;
  while (!(await holds.holdForBackup(backupId))) {
    if (performance.now() > giveUpAtMs) throw new BackupError("another backup is under way");
    await sleep(TRY_AGAIN_MS);
  }

  const ending = new AbortController();
  async function keepRenewing(): Promise<void> {
    for (;;) {
      await sleep(RENEW_MS, undefined, { signal: ending.signal }).catch(() => undefined);
      if (ending.signal.aborted) return;
      await holds.holdForBackup(backupId).catch(() => undefined);
    }
  }
  // This only makes dispatchers stop or start their pulls at once. They do so each second anyway.
  const announce = (): Promise<void> => bindings.announceChange().catch(() => undefined);

  const renewing = keepRenewing();
  try {
    await announce();
    return await work();
  } finally {
    ending.abort();
    await renewing;
    // A hold that cannot be released expires.
    await holds.releaseBackup(backupId).then(announce, () => undefined);
  }
}

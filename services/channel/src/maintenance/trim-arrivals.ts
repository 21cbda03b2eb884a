import { schedulingSteps, waitingTimeMs } from "@millrace/model";
import { readStreamStats, type Store } from "@millrace/store";

/** Allows for the clocks of two hosts, and for an event that is being woken. */
const MARGIN_MS = 60_000;
const READ_TIMEOUT_MS = 30_000;

/**
 * Removes the events that a flow has heard, once no run can use them. A run looks back one timeout from
 * when it reached its step. A scheduled run has looked already, so only the steps' backlogs count.
 */
export async function trimArrivals(store: Store, flowUid: string): Promise<void> {
  let keepMs = 0;
  for (const { channelUid, wait, flowUid: owner } of schedulingSteps(store.resources).values()) {
    if (owner !== flowUid || wait?.kind !== "waitFor") continue;
    const signal = AbortSignal.timeout(READ_TIMEOUT_MS);
    const stats = await readStreamStats(store.jetStream, [channelUid], signal);
    keepMs = Math.max(keepMs, (stats.get(channelUid)?.oldestMs ?? 0) + waitingTimeMs(wait));
  }
  await store.arrivals.trim(flowUid, Date.now() - keepMs - MARGIN_MS);
}

import { type SchedulingStep, scheduledStreamIdOf, waitingTimeMs } from "@millrace/model";
import { readStreamStats, type Store, serverTimeOf, streamInfoOf } from "@millrace/store";

/** Allows for an event that moves between the two reads, and for a replay soon after a timeout. */
const MARGIN_MS = 60_000;

/** Removes the awaited events that no run can use any more, whether it waits or has yet to be handled. */
export async function trimArrivals(
  { jetStream, arrivals }: Store,
  { channelUid, wait }: SchedulingStep,
  signal: AbortSignal,
): Promise<void> {
  const scheduled = await streamInfoOf(jetStream, scheduledStreamIdOf(channelUid));
  const backlog = (await readStreamStats(jetStream, [channelUid], signal)).get(channelUid);
  if (scheduled === undefined || backlog === undefined) return;
  const nowMs = serverTimeOf(scheduled);
  const { messages, first_ts } = scheduled.state;
  const oldestMs = Math.min(nowMs - backlog.oldestMs, messages > 0 ? Date.parse(first_ts) : nowMs);
  const timeoutMs = wait?.kind === "waitFor" ? waitingTimeMs(wait) : 0;
  await arrivals.trim(channelUid, oldestMs - timeoutMs - MARGIN_MS);
}

import type { EventSelection, Reach } from "@millrace/api";
import { whyHistoryIsOff } from "@millrace/model";
import { releasedUpToIn, type Store, serverTimeOf, storedUpTo, timeAt } from "@millrace/store";
import type { Range } from "../queries/stored-events.ts";
import type { StreamView } from "./views.ts";

/** Finished events from before this time are no part of history, even if they are still stored. */
export function cutoffOf({ snapshot, policy }: StreamView): number {
  return serverTimeOf(snapshot.info) - policy.keepMs;
}

/** The sequences that were stored in the selection's time, and no earlier than `earliestMs`. */
export async function rangeOf(
  { jetStream }: Store,
  { snapshot: { info } }: StreamView,
  { since, until }: EventSelection,
  earliestMs = 0,
): Promise<Range> {
  const { first_seq, last_seq, messages } = info.state;
  if (messages === 0) return { from: 1, to: 0 };
  const sinceMs = Math.max(earliestMs, since === undefined ? 0 : Date.parse(since));
  const from = Math.max(first_seq, (await storedUpTo(jetStream, info, sinceMs - 1)) + 1);
  const to = until === undefined ? last_seq : await storedUpTo(jetStream, info, Date.parse(until));
  return { from, to };
}

/** What to tell a caller who has looked through these streams, back to `since` or to their start. */
export async function reachOf(
  store: Store,
  views: readonly StreamView[],
  since: string | undefined,
): Promise<Reach> {
  const sinceMs = since === undefined ? undefined : Date.parse(since);
  const keeping = views.filter(({ policy }) => policy.keepMs > 0);
  let keptSinceMs = 0;
  for (const view of keeping) {
    keptSinceMs = Math.max(keptSinceMs, await keptSinceMsOf(store, view, sinceMs));
  }
  const off = views.find(({ policy }) => policy.keepMs === 0);
  return {
    keptSince: keptSinceMs > (sinceMs ?? 0) ? new Date(keptSinceMs).toISOString() : undefined,
    off: off && whyHistoryIsOff(off.home, store.resources),
  };
}

/** Zero if the stream has all that it ever stored, and `sinceMs` does not ask for more. */
async function keptSinceMsOf(
  { jetStream, withdrawals }: Store,
  view: StreamView,
  sinceMs = Number.POSITIVE_INFINITY,
): Promise<number> {
  const { config, state } = view.snapshot.info;
  const cutoffMs = cutoffOf(view);
  const oldestMs = state.messages > 0 ? Date.parse(state.first_ts) : Number.POSITIVE_INFINITY;
  const byAgeMs = Math.min(sinceMs, oldestMs) < cutoffMs ? cutoffMs : 0;

  // Erasing a stream's first events moves its start too, and takes nothing else from history.
  const erased = withdrawals.of({ stream: view.id });
  let removedUpTo = releasedUpToIn(view.snapshot);
  while (erased.has(removedUpTo)) removedUpTo--;
  if (removedUpTo <= 0) return byAgeMs;
  const nextMs = await timeAt(jetStream, config.name, removedUpTo + 1);
  return Math.max(cutoffMs, nextMs ?? Date.parse(state.last_ts));
}

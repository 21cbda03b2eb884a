import type { SubscriptionReport } from "@millrace/api";
import { type ConsumerState, type Store, unfinishedOf } from "@millrace/store";
import { dueAtMs, pendingRetryOf, retryReportOf } from "./waiting.ts";

/** How many of a consumer's events wait for a retry, and which is due first. */
export async function retryingAt(
  store: Store,
  stream: string,
  consumer: ConsumerState,
): Promise<SubscriptionReport["retrying"]> {
  const address = store.consumers.ofEvents(stream, consumer.uid);
  const unfinished = await unfinishedOf(store, address, consumer, { rounds: 1 });
  const waiting = [...unfinished.sequences].flatMap((sequence) => {
    const retry = pendingRetryOf(unfinished, sequence);
    return retry ? { sequence, retry } : [];
  });
  if (waiting.length === 0) return undefined;

  const first = waiting.reduce((a, b) => (dueAtMs(b.retry) < dueAtMs(a.retry) ? b : a));
  const message = await store.channels.get(stream, first.sequence);
  const run = message && store.runs.of(stream, message);
  return { count: waiting.length, next: { ...retryReportOf(first.retry), run } };
}

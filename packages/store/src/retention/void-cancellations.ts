import type { Withdrawals } from "../kv/withdrawals.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { streamInfoOf } from "../streams/snapshot.ts";
import { storedUpTo } from "../streams/time-search.ts";

/**
 * Unlists cancelled events that a stream has lost. Their sequences go to new events. Dispatchers do
 * not skip those, since they were stored later, but backlogs would leave them out.
 */
export async function dropVoidCancellations(
  { jetStream, withdrawals }: { readonly jetStream: JetStream; readonly withdrawals: Withdrawals },
  stream: string,
): Promise<void> {
  const readers = withdrawals.readersWithLists(stream);
  const info = readers.length > 0 ? await streamInfoOf(jetStream, stream) : undefined;
  if (info === undefined) return;
  for (const reader of readers) {
    const list = withdrawals.of({ stream, reader });
    const lastValid = new Map<number, number>();
    for (const { storedByMs } of new Set(list.values())) {
      const upTo = await storedUpTo(jetStream, info, storedByMs + 1);
      lastValid.set(storedByMs, Math.max(upTo, info.state.first_seq - 1));
    }
    const lost = [...list].filter(([at, { storedByMs }]) => at > (lastValid.get(storedByMs) ?? at));
    if (lost.length === 0) continue;
    await withdrawals.update({ stream, reader }, (current) => {
      for (const [sequence, { storedByMs }] of lost) {
        if (current.get(sequence)?.storedByMs === storedByMs) current.delete(sequence);
      }
    });
  }
}

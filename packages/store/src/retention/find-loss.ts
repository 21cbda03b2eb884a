import type { Withdrawals } from "../kv/withdrawals.ts";
import { getMessage, headerOf } from "../nats/api-request.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { unwrittenAfter } from "../nats/publish-batch.ts";
import { scan } from "../streams/scan.ts";
import { type Snapshot, snapshotOf } from "../streams/snapshot.ts";

/** Sequences from `from` to `to`, both included. */
interface Gap {
  readonly from: number;
  readonly to: number;
}

export interface Loss {
  readonly count: number;
  readonly lastSequence: number;
}

/**
 * Finds events that a stream should hold but cannot read, which JetStream skips silently. The
 * retention consumer keeps every message after its position, so any gap there is a loss, unless
 * its events were erased. The events up to `finishedUpTo` are only history, and are not read.
 */
export async function findLoss(
  { jetStream, withdrawals }: { readonly jetStream: JetStream; readonly withdrawals: Withdrawals },
  uid: string,
  finishedUpTo: number,
): Promise<Loss | undefined> {
  const before = await snapshotOf(jetStream, uid);
  // A cluster repairs a damaged replica from the other replicas.
  if (before?.retention === undefined || before.info.config.num_replicas > 1) return undefined;
  const stream = before.info.config.name;
  const first = Math.max(heldFrom(before), finishedUpTo + 1);
  const gaps = await gapsIn(jetStream, stream, first, before.info.state.last_seq);
  const after = gaps.length > 0 ? await snapshotOf(jetStream, uid) : undefined;
  if (after?.retention?.createdMs !== before.retention.createdMs) return undefined;

  const erased = await withdrawals.erasedTestFor(uid);
  let loss: Loss | undefined;
  for (const gap of gaps) {
    // A trim during the scan may have removed part of the gap, and that part is no loss.
    const from = Math.max(
      gap.from + (await droppedByCrash(jetStream, stream, gap)),
      heldFrom(after),
    );
    for (let sequence = from; sequence <= gap.to; sequence++) {
      if (!erased(sequence)) loss = { count: (loss?.count ?? 0) + 1, lastSequence: sequence };
    }
  }
  return loss;
}

/**
 * The first sequence from which the stream should have no gaps. Events that finished before the
 * retention consumer was created were removed at once, and their gaps are no loss.
 */
function heldFrom({ info, retention }: Snapshot): number {
  const { deliveredUpTo = 0, madeAfter = 0 } = retention ?? {};
  return Math.max(info.state.first_seq, deliveredUpTo + 1, madeAfter + 1);
}

async function gapsIn(
  jetStream: JetStream,
  stream: string,
  from: number,
  to: number,
): Promise<Gap[]> {
  const gaps: Gap[] = [];
  let expected = from;
  for await (const page of scan(jetStream, {
    stream,
    subjects: [">"],
    from,
    to,
    headersOnly: true,
  })) {
    for (const { sequence } of page) {
      if (sequence > expected) gaps.push({ from: expected, to: sequence - 1 });
      expected = sequence + 1;
    }
  }
  return expected <= to ? [...gaps, { from: expected, to }] : gaps;
}

/**
 * The size of the gap if it is exactly the rest of an atomic batch that a crash cut short, and
 * otherwise zero. Such a batch was never acknowledged and has been sent again, so it is no loss.
 */
async function droppedByCrash(jetStream: JetStream, stream: string, gap: Gap): Promise<number> {
  const previous = await getMessage(jetStream, stream, { seq: gap.from - 1 });
  const unwritten = previous ? unwrittenAfter((name) => headerOf(previous, name)) : 0;
  return unwritten === gap.to - gap.from + 1 ? unwritten : 0;
}

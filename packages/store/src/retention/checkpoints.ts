/*
 * A consumer that NATS has lost is created again, and must repeat whatever it may not have finished.
 * With history, starting at the stream's first event would repeat a day's deliveries. So trims note
 * a checkpoint: an event outside the dedupe window, and how far each reader is if it is behind that.
 */

import { equalJson } from "@millrace/model";
import type { Bindings } from "../kv/bindings.ts";
import type { Checkpoint, Resources } from "../kv/resources.ts";
import type { Withdrawals } from "../kv/withdrawals.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { readMessage } from "../streams/messages.ts";
import { finishedUpToIn, snapshotOf, streamInfoOf } from "../streams/snapshot.ts";

interface Parts {
  readonly jetStream: JetStream;
  readonly resources: Resources;
}

export async function noteCheckpoint(
  { jetStream, resources, bindings }: Parts & { readonly bindings: Bindings },
  uid: string,
  sequence: number,
): Promise<void> {
  const previous = resources.checkpointOf(uid);
  if (finishedByAll(previous) === sequence) return;

  const { epoch } = jetStream.client;
  const event = await readMessage(jetStream, jetStream.layout.channelStream(uid), sequence);
  const snapshot = event && (await snapshotOf(jetStream, uid));
  if (event === undefined || snapshot === undefined) return;
  // A reader that is lost right now would seem to have finished everything.
  const present = new Set(snapshot.readers.map((reader) => reader.uid));
  if (!bindings.readersOf(uid).every((each) => present.has(each))) return;

  const behind: Record<string, number> = {};
  for (const reader of snapshot.readers.filter(({ ackedUpTo }) => ackedUpTo < sequence)) {
    const finishedUpTo = await finishedUpToIn(jetStream, { ...snapshot, readers: [reader] });
    if (finishedUpTo < sequence) behind[reader.uid] = finishedUpTo;
  }
  const checkpoint: Checkpoint = { sequence, storedAtMs: event.storedAtMs, behind };
  if (jetStream.client.epoch !== epoch || equalJson(checkpoint, previous)) return;
  await resources.writeCheckpoint(uid, checkpoint);
}

/** A sequence up to which one reader, or else every reader, is known to have finished. Or zero. */
export async function checkpointOf(
  { jetStream, resources, withdrawals }: Parts & { readonly withdrawals: Withdrawals },
  uid: string,
  reader?: string,
): Promise<number> {
  const checkpoint = resources.checkpointOf(uid);
  if (checkpoint === undefined) return 0;
  const { sequence, storedAtMs, behind } = checkpoint;

  // A stream that has lost writes may have given that sequence to another event, or have yet to.
  const event = await readMessage(jetStream, jetStream.layout.channelStream(uid), sequence);
  const info = event ? undefined : await streamInfoOf(jetStream, uid);
  const isErased =
    withdrawals.of({ stream: uid }).has(sequence) && (info?.state.last_seq ?? 0) >= sequence;
  if (event ? event.storedAtMs !== storedAtMs : !isErased) return 0;
  return reader ? (behind[reader] ?? sequence) : finishedByAll(checkpoint);
}

export function finishedByAll(checkpoint: Checkpoint | undefined): number {
  return checkpoint ? Math.min(checkpoint.sequence, ...Object.values(checkpoint.behind)) : 0;
}

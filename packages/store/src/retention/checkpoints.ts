/*
 * A consumer that NATS has lost is created again, and must repeat whatever it may not have finished.
 * With history, starting at the stream's first event would repeat a day's deliveries. So trims note
 * a checkpoint: an event up to which every reader has finished.
 */

import type { Resources } from "../kv/resources.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { readMessage } from "../streams/messages.ts";

interface Parts {
  readonly jetStream: JetStream;
  readonly resources: Resources;
}

/** `epoch` is that of the connection over which the readers' positions were read. */
export async function noteCheckpoint(
  { jetStream, resources }: Parts,
  uid: string,
  { sequence, epoch }: { readonly sequence: number; readonly epoch: number },
): Promise<void> {
  const event = await readMessage(jetStream, jetStream.layout.channelStream(uid), sequence);
  if (event === undefined || jetStream.client.epoch !== epoch) return;
  await resources.writeCheckpoint(uid, { sequence, storedAtMs: event.storedAtMs });
}

/** The sequence after which a lost consumer must start again. Zero for the stream's first event. */
export async function checkpointOf({ jetStream, resources }: Parts, uid: string): Promise<number> {
  const checkpoint = resources.checkpointOf(uid);
  if (checkpoint === undefined) return 0;
  const stream = jetStream.layout.channelStream(uid);
  // A stream that has lost writes may have given that sequence to another event.
  const event = await readMessage(jetStream, stream, checkpoint.sequence);
  return event?.storedAtMs === checkpoint.storedAtMs ? checkpoint.sequence : 0;
}

import { type AnyChannel, hasRouter, isForced, ownerOfStreamId, streamIdOf } from "@millrace/model";
import type { Mesh, Store } from "@millrace/store";
import { entryStream, subscribedStream, streamsOf } from "../streams.ts";

/** The floor goes last: while it is there, an interrupted detachment is taken up again. */
export async function detach({ store }: Mesh, channelUid: string, uid: string): Promise<void> {
  const { consumers, bindings } = store;
  await consumers.delete(consumers.ofEvents(channelUid, uid));
  await consumers.delete(consumers.ofLetters(uid));
  await bindings.remove(channelUid, uid);
}

export async function retire(mesh: Mesh, channel: AnyChannel): Promise<void> {
  const { store } = mesh;
  const existing = await Promise.all(
    streamsOf(channel).map(({ uid }) => store.channels.exists(uid)),
  );
  const mustDrain = !isForced(channel) && existing.every(Boolean);
  const drain = hasRouter(channel) ? drainBroker : drainChannel;
  if (mustDrain && !(await drain(store, channel))) return;

  for (const { uid } of streamsOf(channel).reverse()) await store.channels.delete(uid);
  for (const { channelUid, revision } of store.bindings.list()) {
    if (ownerOfStreamId(channelUid) === channel.metadata.uid)
      await detach(mesh, channelUid, revision.uid);
  }
  await store.resources.erase(channel);
}

/** Resolves to whether it is closed, and all its events are finished. */
async function drainChannel({ channels }: Store, { metadata }: AnyChannel): Promise<boolean> {
  await channels.close(metadata.uid);
  return channels.isDrained(metadata.uid);
}

/** Its streams feed each other, so they stay open to that until both are empty. */
async function drainBroker({ channels }: Store, broker: AnyChannel): Promise<boolean> {
  const { uid } = broker.metadata;
  await channels.open({ ...entryStream(broker), addresses: [] });
  await channels.open(subscribedStream(broker));
  if ((await channels.backlogOfBroker(uid)) > 0) return false;

  await channels.close(uid);
  await channels.close(streamIdOf(broker));
  return (await channels.isDrained(uid)) && (await channels.isDrained(streamIdOf(broker)));
}

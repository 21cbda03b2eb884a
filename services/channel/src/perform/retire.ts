import {
  type AnyChannel,
  flowOf,
  hasRouter,
  isForced,
  ownerOfStreamId,
  streamIdOf,
  scheduledStreamIdOf,
} from "@millrace/model";
import type { Mesh, Store } from "@millrace/store";
import { entryStream, streamsOf, subscribedStream } from "../streams.ts";

/**
 * Deletes a Subscription's consumers and its binding. The binding goes last, because a binding that
 * is left over is what makes a later turn finish an interrupted detachment.
 */
export async function detach({ store }: Mesh, channelUid: string, uid: string): Promise<void> {
  const { consumers, bindings } = store;
  await consumers.delete(consumers.ofEvents(channelUid, uid));
  await consumers.delete(consumers.ofLetters(uid));
  await bindings.remove(channelUid, uid);
}

/**
 * Takes a deleted Channel or Broker one step further. Unless the deletion is forced, nothing is
 * removed until the streams have drained, so the actor calls this again on each turn.
 */
export async function retire(mesh: Mesh, channel: AnyChannel): Promise<void> {
  const { store } = mesh;
  const existing = await Promise.all(
    streamsOf(channel).map(({ uid }) => store.channels.exists(uid)),
  );
  const mustDrain = !isForced(channel) && existing.every(Boolean);
  const drain = hasRouter(channel) ? drainBroker : drainChannel;
  if (mustDrain && !(await drain(store, channel))) return;

  for (const { uid } of streamsOf(channel).reverse()) await store.channels.delete(uid);
  await store.channels.delete(scheduledStreamIdOf(channel.metadata.uid));
  for (const { channelUid, revision } of store.bindings.list()) {
    if (ownerOfStreamId(channelUid) === channel.metadata.uid)
      await detach(mesh, channelUid, revision.uid);
  }
  await store.resources.erase(channel);
}

/** Closes the Channel's stream, and resolves to whether all its events are finished. */
async function drainChannel({ channels, scheduled }: Store, channel: AnyChannel): Promise<boolean> {
  const { uid } = channel.metadata;
  const isDrained = (): Promise<boolean> =>
    scheduled.isEmptyAround(uid, () => channels.isDrained(uid));
  // A step stores events for itself again, so its stream stays open to that until it is empty.
  if (flowOf(channel) && !(await isDrained())) {
    await channels.open({ ...entryStream(channel), addresses: [] });
    return false;
  }
  await channels.close(uid);
  return isDrained();
}

/**
 * A Broker's two streams feed each other, through the router and the Triggers' replies. They are
 * closed to producers at once, but stay open to each other until both are empty.
 */
async function drainBroker({ channels }: Store, broker: AnyChannel): Promise<boolean> {
  const { uid } = broker.metadata;
  await channels.open({ ...entryStream(broker), addresses: [] });
  await channels.open(subscribedStream(broker));
  if ((await channels.backlogOfBroker(uid)) > 0) return false;

  await channels.close(uid);
  await channels.close(streamIdOf(broker));
  return (await channels.isDrained(uid)) && (await channels.isDrained(streamIdOf(broker)));
}

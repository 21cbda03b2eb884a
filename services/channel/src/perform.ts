import {
  type AnyChannel,
  feedOf,
  type Floor,
  isRetiring,
  nameOf,
  type Policy,
  timestamp,
  writeRecord,
} from "@millrace/model";
import { ConflictError, isRefusal, type Mesh, performCommon } from "@millrace/store";
import type { ChannelEffect } from "./effects.ts";
import { detach, retire } from "./retire.ts";
import { refusedStatus } from "./status.ts";
import { entryStream, feedStream, streamsOf } from "./streams.ts";
import { storedChannel } from "./view.ts";

export async function performChannel(mesh: Mesh, effect: ChannelEffect): Promise<void> {
  const { consumers, floors } = mesh.store;
  switch (effect.kind) {
    case "createStream":
      return showingRefusal(mesh, effect.channel, create(mesh, effect.channel));
    case "openStream":
      return showingRefusal(mesh, effect.channel, open(mesh, effect.channel));
    case "createConsumer":
      return consumers.create(feedStream(effect.channel), effect.uid);
    case "createRouter":
      return consumers.createRouter(entryStream(effect.channel));
    case "deleteConsumer":
      return detach(mesh, feedOf(effect.channel), effect.uid);
    case "setPolicy":
      await prepareSink(mesh, effect.floor, effect.policy);
      return consumers.setPolicy(effect.floor.channelUid, effect.policy);
    case "raiseFloor":
      if (effect.floor.policy) await prepareSink(mesh, effect.floor, effect.floor.policy);
      return floors.raise(effect.floor, effect.previous);
    case "retire":
      return retire(mesh, effect.channel);
    default:
      return performCommon(mesh, effect);
  }
}

async function prepareSink({ store }: Mesh, floor: Floor, { action }: Policy): Promise<void> {
  if (action.kind !== "route" || action.deadLetterSink === undefined) return;
  await store.consumers.createForSink(floor.subscription, floor.revision.uid);
}

async function create({ store }: Mesh, channel: AnyChannel): Promise<void> {
  for (const stream of streamsOf(channel)) await store.channels.create(stream);
}

/** Opening is no compare-and-set, and a stale actor must not leave a deleted Channel accepting. */
async function open({ store }: Mesh, channel: AnyChannel): Promise<void> {
  const { channels, resources } = store;
  const { uid } = channel.metadata;
  const isLive = async (): Promise<boolean> => {
    await resources.sync();
    const now = resources.get(nameOf(channel));
    return now?.metadata.uid === uid && !isRetiring(now);
  };
  for (const stream of streamsOf(channel)) if (await isLive()) await channels.open(stream);
  if (await isLive()) return;
  if (resources.isDeleted(uid)) await channels.delete(uid);
  throw new ConflictError("the Channel was deleted while it was being opened");
}

/** An account's limit, or a stream of someone else's on our subject, is for the user to mend. */
async function showingRefusal(
  mesh: Mesh,
  channel: AnyChannel,
  request: Promise<void>,
): Promise<void> {
  try {
    await request;
  } catch (error) {
    const stored = storedChannel(nameOf(channel), mesh.store.resources, []);
    if (isRefusal(error) && stored?.channel === channel) {
      const status = refusedStatus(stored, error.message, timestamp(new Date()));
      for (const write of writeRecord(channel, { status, served: [] }, stored.record)) {
        await performCommon(mesh, write);
      }
    }
    throw error;
  }
}

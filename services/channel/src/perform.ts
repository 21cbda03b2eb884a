import {
  addressesOf,
  isForced,
  isRetiring,
  nameOf,
  type Resource,
  timestamp,
  writeRecord,
} from "@millrace/model";
import {
  type ChannelIdentity,
  ConflictError,
  isRefusal,
  type Mesh,
  performCommon,
} from "@millrace/store";
import type { ChannelEffect } from "./effects.ts";
import { refusedStatus } from "./status.ts";
import { storedChannel } from "./view.ts";

type Channel = Resource<"Channel">;

export async function performChannel(mesh: Mesh, effect: ChannelEffect): Promise<void> {
  const { channels, consumers, floors } = mesh.store;
  switch (effect.kind) {
    case "createStream":
      return showingRefusal(mesh, effect.channel, channels.create(identityOf(effect.channel)));
    case "openStream":
      return showingRefusal(mesh, effect.channel, open(mesh, effect.channel));
    case "createConsumer":
      return consumers.create(identityOf(effect.channel), effect.uid);
    case "deleteConsumer":
      return detach(mesh, effect.channel.metadata.uid, effect.uid);
    case "setPolicy": {
      const { floor, policy } = effect;
      if (policy.action.kind === "route" && policy.action.deadLetterSink) {
        await consumers.createForSink(floor.subscription, floor.revision.uid);
      }
      return consumers.setPolicy(floor.channelUid, policy);
    }
    case "raiseFloor":
      return floors.raise(effect.floor, effect.previous);
    case "retire":
      return retire(mesh, effect.channel);
    default:
      return performCommon(mesh, effect);
  }
}

function identityOf(channel: Channel): ChannelIdentity {
  return { uid: channel.metadata.uid, addresses: addressesOf(channel) };
}

/** Opening is no compare-and-set, and a stale actor must not leave a deleted Channel accepting. */
async function open({ store }: Mesh, channel: Channel): Promise<void> {
  const { channels, resources } = store;
  const { uid } = channel.metadata;
  const isLive = async (): Promise<boolean> => {
    await resources.sync();
    const now = resources.get(nameOf(channel));
    return now?.metadata.uid === uid && !isRetiring(now);
  };
  if (await isLive()) await channels.open(identityOf(channel));
  if (await isLive()) return;
  if (resources.isDeleted(uid)) await channels.delete(uid);
  throw new ConflictError("the Channel was deleted while it was being opened");
}

/** An account's limit, or a stream of someone else's on our subject, is for the user to mend. */
async function showingRefusal(mesh: Mesh, channel: Channel, request: Promise<void>): Promise<void> {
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

/** The floor goes last: while it is there, an interrupted detachment is taken up again. */
export async function detach({ store }: Mesh, channelUid: string, uid: string): Promise<void> {
  const { consumers, floors } = store;
  await consumers.delete(consumers.ofEvents(channelUid, uid));
  await consumers.delete(consumers.ofLetters(uid));
  await floors.remove(channelUid, uid);
}

async function retire(mesh: Mesh, channel: Channel): Promise<void> {
  const { channels, floors, resources } = mesh.store;
  const { uid } = channel.metadata;

  if (!isForced(channel) && (await channels.stateOf(uid)) !== "missing") {
    await channels.close(uid);
    if ((await channels.backlogOf(uid)) > 0) return;
  }
  await channels.delete(uid);
  for (const { channelUid, revision } of floors.list()) {
    if (channelUid === uid) await detach(mesh, uid, revision.uid);
  }
  await resources.erase(channel);
}

import {
  type ChannelKind,
  type ChannelMessage,
  displayName,
  isRetiring,
  type ResourceName,
  timestamp,
} from "@millrace/model";
import { isRetentionReconciled, type Mesh, snapshotOf } from "@millrace/store";
import { decideChannel } from "./decide/channel.ts";
import { type ChannelView, storedChannel } from "./decide/view.ts";
import { performAll } from "./perform/perform.ts";
import { dropConsumersAhead } from "./perform/repair.ts";
import { stateOfStreams, streamsOf } from "./streams.ts";

/**
 * One turn of a channel actor: read the state, decide, and perform the effects. If JetStream
 * refuses the consumers of some Subscriptions, the turn is repeated with those refusals as input,
 * so that the other Subscriptions are still attached.
 */
export async function takeTurn(
  mesh: Mesh,
  name: ResourceName<ChannelKind>,
  mail: readonly ChannelMessage[],
): Promise<{ readonly waiting: boolean }> {
  const refusals = new Map<string, string>();
  for (;;) {
    const view = await readView(mesh, name);
    if (view === undefined) return { waiting: false };
    const { effects, waiting } = decideChannel({ ...view, refusals }, mail, timestamp(new Date()));
    const refused = await performAll(mesh, view.channel, effects);
    if (refused.size === 0) return { waiting };

    for (const [uid, refusal] of refused) {
      refusals.set(uid, refusal);
      if (view.record?.refusals?.[uid] === refusal) continue;
      const { kind, metadata } =
        view.subscriptions.find((each) => each.metadata.uid === uid) ?? view.channel;
      mesh.log.warn(`${displayName({ kind, ...metadata })}: ${refusal}`);
    }
  }
}

async function readView(
  mesh: Mesh,
  name: ResourceName<ChannelKind>,
): Promise<ChannelView | undefined> {
  const { store } = mesh;
  // Bindings are read before consumers, the reverse of the order in which they are written.
  // Otherwise a binding that was just raised would make its consumer's policy look overwritten.
  await store.bindings.sync();
  const channel = store.resources.get(name);
  const uids = channel ? streamsOf(channel).map(({ uid }) => uid) : [];
  const bindings = uids.flatMap((uid) => store.bindings.ofStream(uid));
  const stored = storedChannel(name, store.resources, bindings);
  if (stored === undefined) return undefined;

  const snapshots = await Promise.all(uids.map((uid) => snapshotOf(store.jetStream, uid)));
  for (const [index, uid] of uids.entries()) {
    const snapshot = snapshots[index];
    if (snapshot && (await dropConsumersAhead(mesh, uid, snapshot))) return readView(mesh, name);
  }

  // Only a Broker has a second stream, which its router reads.
  const [subscribed, entry] = snapshots;
  const readers = stored.subscriptions.filter((each) => !isRetiring(each)).length;
  return {
    ...stored,
    stream: stateOfStreams(store, stored.channel, snapshots),
    consumers: new Map(subscribed?.readers.map(({ uid, policy }) => [uid, policy?.revision])),
    hasRouter: entry?.readers.some(({ uid }) => uid === stored.channel.metadata.uid) ?? false,
    isRetentionOutdated: snapshots.some(
      (snapshot) =>
        !snapshot || !isRetentionReconciled(snapshot, snapshot === subscribed ? readers : 1),
    ),
  };
}

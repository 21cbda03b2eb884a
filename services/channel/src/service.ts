import {
  allChannels,
  type ChannelKind,
  type ChannelMessage,
  feedOf,
  isChannel,
  isSubscription,
  channelDelivery,
  channelOf,
  type Decision,
  nameOf,
  type ResourceName,
  timestamp,
} from "@millrace/model";
import { messageOf } from "@millrace/runtime";
import { type Mesh, runActors, type Service } from "@millrace/store";
import { decideChannel } from "./decide.ts";
import type { ChannelEffect } from "./effects.ts";
import { performChannel } from "./perform.ts";
import { stateOfStreams } from "./streams.ts";
import { sweep } from "./sweep.ts";
import { storedChannel } from "./view.ts";

const SWEEP_MS = 60_000;

export function startChannelService(mesh: Mesh): Service {
  const { store, log } = mesh;
  const { resources } = store;

  const actors = runActors<ChannelKind, ChannelMessage, ChannelEffect>(mesh, {
    service: "channel",
    kinds: ["Channel", "Broker"],
    names: () => allChannels(resources).map(nameOf),
    decide: (name, mail) => takeTurn(mesh, name, mail),
    perform: (effect) => performChannel(mesh, effect),
  });

  resources.on("spec", (resource) => {
    if (isSubscription(resource)) return actors.wake(channelOf(resource));
    if (isChannel(resource)) actors.wake(nameOf(resource));
    for (const channel of allChannels(resources)) {
      if (channelDelivery(channel).deadLetterSink) actors.wake(nameOf(channel));
    }
  });

  const sweeper = setInterval(() => {
    sweep(mesh).catch((err: unknown) => log.debug({ err }, `sweep failed: ${messageOf(err)}`));
  }, SWEEP_MS);

  return {
    async stop() {
      clearInterval(sweeper);
      await actors.stop();
    },
  };
}

async function takeTurn(
  { store }: Mesh,
  name: ResourceName<ChannelKind>,
  mail: readonly ChannelMessage[],
): Promise<Decision<ChannelEffect>> {
  // Floors are read before consumers, or a policy that was just raised would look overwritten.
  await store.floors.sync();
  const stored = storedChannel(name, store.resources, store.floors.list());
  if (stored === undefined) return { effects: [], waiting: false };

  const { channel } = stored;
  const [stream, states, router] = await Promise.all([
    stateOfStreams(store, channel),
    store.consumers.list(feedOf(channel)),
    store.routerOf(channel),
  ]);
  const consumers = new Map(states.map((state) => [state.uid, state.policy?.revision]));
  const view = { ...stored, stream, consumers, hasRouter: router !== undefined };
  return decideChannel(view, mail, timestamp(new Date()));
}

import {
  allChannels,
  CHANNEL_KINDS,
  type ChannelKind,
  type ChannelMessage,
  channelDelivery,
  channelOf,
  isChannel,
  isSubscription,
  nameOf,
} from "@millrace/model";
import { coalesce, messageOf } from "@millrace/runtime";
import { type Mesh, runActors, type Service } from "@millrace/store";
import { sweep } from "./maintenance/sweep.ts";
import { startTrimming } from "./maintenance/trim.ts";
import { takeTurn } from "./turn.ts";

const SWEEP_MS = 60_000;

export function startChannelService(mesh: Mesh): Service {
  const { store, log } = mesh;
  const { resources } = store;

  const actors = runActors<ChannelKind, ChannelMessage>(mesh, {
    service: "channel",
    kinds: CHANNEL_KINDS,
    names: () => allChannels(resources).map(nameOf),
    turn: (name, mail) => takeTurn(mesh, name, mail),
  });
  const trimming = startTrimming(mesh, (name) => actors.owns(name));

  // Any resource may be some channel's dead-letter sink. A burst of changes shares one search.
  const wakeThoseWithSinks = coalesce(async () => {
    for (const channel of allChannels(resources)) {
      if (channelDelivery(channel).deadLetterSink) actors.wake(nameOf(channel));
    }
  });

  resources.on("spec", (resource) => {
    if (isSubscription(resource)) return actors.wake(channelOf(resource));
    if (isChannel(resource)) actors.wake(nameOf(resource));
    void wakeThoseWithSinks();
  });

  const sweeper = setInterval(() => {
    sweep(mesh).catch((err: unknown) => log.debug({ err }, `sweep failed: ${messageOf(err)}`));
  }, SWEEP_MS);

  return {
    async stop() {
      clearInterval(sweeper);
      await Promise.all([trimming.stop(), actors.stop()]);
    },
  };
}

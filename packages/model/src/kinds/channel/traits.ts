import { MESSAGING_GROUP } from "../api-groups.ts";
import type { ChannelTraits } from "../traits.ts";
import type { ChannelSpec } from "./spec.ts";

export const CHANNEL_TRAITS: ChannelTraits<ChannelSpec, "Subscription"> = {
  role: "channel",
  group: MESSAGING_GROUP,
  shortNames: ["ch"],
  aliases: { InMemoryChannel: ["imc"], KafkaChannel: ["kc"], NatsJetStreamChannel: [] },
  subscriptionKind: "Subscription",
  hasRouter: false,
  deliveryOrigin: "channel",
  delivery: (spec) => ({ ...spec.channelTemplate?.spec?.delivery, ...spec.delivery }),
};

import { MESSAGING_GROUP } from "../api-groups.ts";
import type { SubscriptionTraits } from "../traits.ts";
import type { SubscriptionSpec } from "./spec.ts";

export const SUBSCRIPTION_TRAITS: SubscriptionTraits<SubscriptionSpec, "Channel"> = {
  role: "subscription",
  group: MESSAGING_GROUP,
  shortNames: ["sub"],
  channelKind: "Channel",
  channelField: ["channel", "name"],
  repliesToChannel: false,
  deliveryOrigin: "subscription",
  channelName: (spec) => spec.channel.name,
  reply: (spec) => spec.reply,
  filters: () => undefined,
};

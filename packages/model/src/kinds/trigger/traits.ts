import { EVENTING_GROUP } from "../api-groups.ts";
import type { SubscriptionTraits } from "../traits.ts";
import type { TriggerSpec } from "./spec.ts";

export const TRIGGER_TRAITS: SubscriptionTraits<TriggerSpec, "Broker"> = {
  role: "subscription",
  group: EVENTING_GROUP,
  shortNames: [],
  channelKind: "Broker",
  channelField: ["broker"],
  repliesToChannel: true,
  deliveryOrigin: "trigger",
  channelName: (spec) => spec.broker,
  reply: () => undefined,
  filters: ({ filter, filters }) => ({ filter, filters }),
};

import type { DeliverySpec } from "../../policy/spec.ts";
import { EVENTING_GROUP } from "../api-groups.ts";
import type { ChannelTraits } from "../traits.ts";
import type { BrokerSpec } from "./spec.ts";

/** Knative gives default retries to a Broker with no `delivery` at all, and to nothing else. */
const BROKER_DELIVERY: DeliverySpec = { retry: 10 };

export const BROKER_TRAITS: ChannelTraits<BrokerSpec, "Trigger"> = {
  role: "channel",
  group: EVENTING_GROUP,
  shortNames: [],
  subscriptionKind: "Trigger",
  hasRouter: true,
  deliveryOrigin: "broker",
  delivery: (spec) => spec.delivery ?? BROKER_DELIVERY,
};

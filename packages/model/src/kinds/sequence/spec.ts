import type { ChildChannelStatus, ChildSubscriptionStatus, FlowSpec } from "../../flow/spec.ts";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";
import type { Status } from "../../status/status.ts";

/** A step as it is stored. Code that acts on a step reads it through `tagStep`. */
export interface Step extends Destination {
  readonly name?: string;
  readonly delivery?: DeliverySpec;
}

export interface SequenceSpec extends FlowSpec {
  readonly steps: readonly Step[];
}

export interface SequenceStatus extends Status {
  readonly channelStatuses?: readonly ChildChannelStatus[];
  readonly subscriptionStatuses?: readonly ChildSubscriptionStatus[];
}

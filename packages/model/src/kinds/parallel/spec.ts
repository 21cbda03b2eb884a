import type { ChildChannelStatus, ChildSubscriptionStatus, FlowSpec } from "../../flow/spec.ts";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";
import type { Status } from "../../status/status.ts";

export interface Branch {
  readonly name?: string;
  readonly filter?: Destination;
  readonly subscriber: Destination;
  readonly reply?: Destination;
  readonly delivery?: DeliverySpec;
}

export interface ParallelSpec extends FlowSpec {
  readonly branches: readonly Branch[];
}

export interface ParallelStatus extends Status {
  readonly ingressChannelStatus?: ChildChannelStatus;
  readonly branchStatuses?: readonly {
    readonly filterSubscriptionStatus: ChildSubscriptionStatus;
    readonly filterChannelStatus: ChildChannelStatus;
    readonly subscriberSubscriptionStatus: ChildSubscriptionStatus;
  }[];
}

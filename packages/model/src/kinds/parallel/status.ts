import type { ChildChannelStatus, ChildSubscriptionStatus } from "../../flow/status.ts";
import type { Status } from "../../status/status.ts";

export interface ParallelStatus extends Status {
  readonly ingressChannelStatus?: ChildChannelStatus;
  readonly branchStatuses?: readonly {
    readonly filterSubscriptionStatus: ChildSubscriptionStatus;
    readonly filterChannelStatus: ChildChannelStatus;
    readonly subscriberSubscriptionStatus: ChildSubscriptionStatus;
  }[];
}

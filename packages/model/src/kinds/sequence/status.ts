import type { ChildChannelStatus, ChildSubscriptionStatus } from "../../flow/status.ts";
import type { Status } from "../../status/status.ts";

export interface SequenceStatus extends Status {
  readonly channelStatuses?: readonly ChildChannelStatus[];
  readonly subscriptionStatuses?: readonly ChildSubscriptionStatus[];
}

/** What the specs and statuses of a Sequence and a Parallel have in common. */

import type { ChannelTemplate } from "../kinds/channel/spec.ts";
import type { DeliverySpec, Destination } from "../policy/spec.ts";
import type { ResourceName } from "../resource/resource.ts";
import type { Condition } from "../status/conditions.ts";

export interface FlowSpec {
  readonly channelTemplate?: ChannelTemplate;
  readonly reply?: Destination;
  readonly delivery?: DeliverySpec;
}

export interface ChildReference extends ResourceName {
  readonly apiVersion: string;
}

export interface ChildChannelStatus {
  readonly channel: ChildReference;
  readonly ready: Condition;
}

export interface ChildSubscriptionStatus {
  readonly subscription: ChildReference;
  readonly ready: Condition;
}

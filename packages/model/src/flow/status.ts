/** How a flow's status lists its children. */

import type { ResourceName } from "../resource/resource.ts";
import type { Condition } from "../status/conditions.ts";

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

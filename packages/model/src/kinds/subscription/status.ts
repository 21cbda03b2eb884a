import type { DeliverySpec } from "../../policy/spec.ts";
import type { Status } from "../../status/status.ts";

export interface SubscriptionStatus extends Status {
  readonly physicalSubscription?: {
    readonly subscriberUri?: string;
    readonly replyUri?: string;
    readonly deadLetterSinkUri?: string;
  };
  /** The policy in effect, after inheritance and defaults. */
  readonly delivery?: DeliverySpec;
}

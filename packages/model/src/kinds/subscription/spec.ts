import type { DeliverySpec, Destination } from "../../policy/spec.ts";
import type { Status } from "../../status/status.ts";

export interface SubscriptionSpec {
  readonly channel: {
    readonly apiVersion: string;
    readonly kind: "Channel";
    readonly name: string;
  };
  readonly subscriber: Destination;
  readonly reply?: Destination;
  readonly delivery?: DeliverySpec;
}

export interface SubscriptionStatus extends Status {
  readonly physicalSubscription?: {
    readonly subscriberUri?: string;
    readonly replyUri?: string;
    readonly deadLetterSinkUri?: string;
  };
  /** The policy in effect, after inheritance and defaults. */
  readonly delivery?: DeliverySpec;
}

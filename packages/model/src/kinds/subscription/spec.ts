import type { DeliverySpec, Destination } from "../../policy/spec.ts";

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

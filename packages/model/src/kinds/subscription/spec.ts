import type { CallSpec } from "../../policy/call.ts";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";

export interface SubscriptionSpec extends CallSpec {
  readonly channel: {
    readonly apiVersion: string;
    readonly kind: "Channel";
    readonly name: string;
  };
  readonly subscriber: Destination;
  readonly reply?: Destination;
  readonly delivery?: DeliverySpec;
}

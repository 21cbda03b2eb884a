import type { CallSpec } from "../../policy/call.ts";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";
import type { TaskSpec } from "../../policy/task.ts";

export interface SubscriptionSpec extends CallSpec, TaskSpec {
  readonly channel: {
    readonly apiVersion: string;
    readonly kind: "Channel";
    readonly name: string;
  };
  /** Empty for a step that waits, or that has `parallel` calls. */
  readonly subscriber: Destination;
  readonly reply?: Destination;
  readonly delivery?: DeliverySpec;
}

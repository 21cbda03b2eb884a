import type { DeliverySpec } from "../../policy/spec.ts";
import type { Status } from "../../status/status.ts";

export interface TriggerStatus extends Status {
  readonly subscriberUri?: string;
  readonly deadLetterSinkUri?: string;
  /** The policy in effect, after inheritance and defaults. */
  readonly delivery?: DeliverySpec;
}

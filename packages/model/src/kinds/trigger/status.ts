import type { DeliverySpec } from "../../policy/spec.ts";
import type { FilterErrors } from "../../status/activity.ts";
import type { Status } from "../../status/status.ts";

export interface TriggerStatus extends Status {
  readonly subscriberUri?: string;
  readonly deadLetterSinkUri?: string;
  /** The policy in effect, after inheritance and defaults. */
  readonly delivery?: DeliverySpec;
  /** Added by the gateway. */
  readonly filterErrors?: FilterErrors;
}

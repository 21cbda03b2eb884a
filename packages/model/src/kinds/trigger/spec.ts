import type { TriggerFilters } from "@millrace/events/filter";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";
import type { Status } from "../../status/status.ts";

export interface TriggerSpec extends TriggerFilters {
  readonly broker: string;
  readonly subscriber: Destination;
  readonly delivery?: DeliverySpec;
}

export interface TriggerStatus extends Status {
  readonly subscriberUri?: string;
  readonly deadLetterSinkUri?: string;
  /** The policy in effect, after inheritance and defaults. */
  readonly delivery?: DeliverySpec;
}

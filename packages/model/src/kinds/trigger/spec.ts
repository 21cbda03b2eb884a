import type { TriggerFilters } from "@millrace/events/filter";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";

export interface TriggerSpec extends TriggerFilters {
  readonly broker: string;
  readonly subscriber: Destination;
  readonly delivery?: DeliverySpec;
}

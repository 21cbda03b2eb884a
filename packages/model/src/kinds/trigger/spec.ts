import type { TriggerFilters } from "@millrace/events/filter";
import type { CallSpec } from "../../policy/call.ts";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";

export interface TriggerSpec extends TriggerFilters, Pick<CallSpec, "request"> {
  readonly broker: string;
  readonly subscriber: Destination;
  readonly delivery?: DeliverySpec;
}

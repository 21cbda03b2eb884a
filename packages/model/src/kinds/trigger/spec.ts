import type { TriggerFilters } from "@millrace/events/filter";
import type { CallSpec } from "../../policy/call.ts";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";
import type { ListenSpec } from "../../policy/task.ts";

export interface TriggerSpec extends TriggerFilters, Pick<CallSpec, "request"> {
  readonly broker: string;
  readonly subscriber: Destination;
  /** Only on the Trigger that a Sequence makes for a `waitFor`. */
  readonly listen?: ListenSpec;
  readonly delivery?: DeliverySpec;
}

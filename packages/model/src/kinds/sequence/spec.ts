import type { FlowSpec } from "../../flow/spec.ts";
import type { CallSpec } from "../../policy/call.ts";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";

/** A step as it is stored. Code that acts on a step reads it through `tagStep`. */
export interface Step extends Destination, CallSpec {
  readonly name?: string;
  readonly delivery?: DeliverySpec;
}

export interface SequenceSpec extends FlowSpec {
  readonly steps: readonly Step[];
}

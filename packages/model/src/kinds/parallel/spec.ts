import type { FlowSpec } from "../../flow/spec.ts";
import type { CallSpec } from "../../policy/call.ts";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";

export interface Branch extends CallSpec {
  readonly name?: string;
  readonly filter?: Destination;
  readonly subscriber: Destination;
  readonly reply?: Destination;
  readonly delivery?: DeliverySpec;
}

export interface ParallelSpec extends FlowSpec {
  readonly branches: readonly Branch[];
}

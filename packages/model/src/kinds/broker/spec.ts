import type { DeliverySpec } from "../../policy/spec.ts";

export interface BrokerSpec {
  readonly delivery?: DeliverySpec;
}

import type { DeliverySpec } from "../../policy/spec.ts";
import type { HistorySpec } from "../../resource/history-spec.ts";

export interface BrokerSpec {
  readonly delivery?: DeliverySpec;
  readonly history?: HistorySpec;
}

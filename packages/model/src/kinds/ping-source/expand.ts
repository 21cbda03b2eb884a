import type { Expansion } from "../../flow/expansion.ts";
import { sinkStage } from "../../flow/stage.ts";
import type { DeliverySpec } from "../../policy/spec.ts";

/** The same as a Broker's default, which is enough for a sink to restart. */
const PING_DELIVERY: DeliverySpec = { retry: 10 };

export const PING_SOURCE_EXPANSION: Expansion<"PingSource"> = {
  stages: (source) => [sinkStage(source)],
  deliveryLayers: () => [{ origin: "default", delivery: PING_DELIVERY }],
};

import type { Expansion } from "../../flow/expansion.ts";
import { sinkStage } from "../../flow/stage.ts";
import type { DeliverySpec } from "../../policy/spec.ts";
import { DEFAULT_DEDUPE } from "./spec.ts";

/** The same as a Broker's default, which is enough for a sink to restart. */
const WEBHOOK_DELIVERY: DeliverySpec = { retry: 10 };

export const WEBHOOK_SOURCE_EXPANSION: Expansion<"WebhookSource"> = {
  stages: (source) => [sinkStage(source)],
  deliveryLayers: ({ spec: { delivery } }) => [
    { origin: "source", delivery },
    // A default count of retries would cut `retryFor` short.
    { origin: "default", delivery: delivery?.retryFor ? undefined : WEBHOOK_DELIVERY },
  ],
  channelSpec: ({ spec }) => ({ dedupe: spec.dedupe ?? DEFAULT_DEDUPE }),
};

import type { z } from "zod";
import { triggerDelivery } from "../../manifest/schema/delivery.ts";
import { history } from "../../manifest/schema/history.ts";
import { ignoredSetting, mapping, retired } from "../../manifest/schema/mapping.ts";
import { TRIGGER_SPEC_REFUSALS } from "../../manifest/schema/spec.ts";

export const brokerSpec = mapping(
  {
    config: ignoredSetting,
    delivery: triggerDelivery.optional().describe("For Triggers that have none of their own."),
    history,
  },
  {
    ...TRIGGER_SPEC_REFUSALS,
    channelTemplateSpec: retired('"config", or nothing: every Broker is durable'),
  },
);

export type WrittenBroker = z.output<typeof brokerSpec>;

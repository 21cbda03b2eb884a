import type { z } from "zod";
import { delivery } from "../../manifest/schema/delivery.ts";
import { history } from "../../manifest/schema/history.ts";
import { ignoredSetting, mapping, retired } from "../../manifest/schema/mapping.ts";
import { SPEC_REFUSALS } from "../../manifest/schema/spec.ts";

export const brokerSpec = mapping(
  {
    config: ignoredSetting,
    delivery: delivery.optional().describe("For Triggers that have none of their own."),
    history,
  },
  {
    ...SPEC_REFUSALS,
    channelTemplateSpec: retired('"config", or nothing: every Broker is durable'),
  },
);

export type WrittenBroker = z.output<typeof brokerSpec>;

import { at, type Site, warnOfIgnored } from "../../manifest/normalize/warnings.ts";
import { normalizeTriggerDelivery } from "../trigger/normalize.ts";
import type { WrittenBroker } from "./schema.ts";
import type { BrokerSpec } from "./spec.ts";

export function normalizeBroker(
  { config, delivery: policy, history }: WrittenBroker,
  site: Site,
): BrokerSpec {
  warnOfIgnored({ config }, site);
  return { delivery: normalizeTriggerDelivery(policy, at(site, "delivery")), history };
}

import { deadLetterSinkIn } from "../../manifest/destination/list-destinations.ts";
import type { ManifestRules } from "../../manifest/rules.ts";
import { normalizeBroker } from "./normalize.ts";
import { brokerSpec, type WrittenBroker } from "./schema.ts";

export const BROKER_RULES: ManifestRules<"Broker", WrittenBroker> = {
  schema: () => brokerSpec,
  normalize: normalizeBroker,
  destinations: (spec) => deadLetterSinkIn(spec),
  ignoredAnnotations: ["eventing.knative.dev/broker.class"],
};

import { replyAndSinks, subscriberIn } from "../../manifest/destination/list-destinations.ts";
import type { ManifestRules } from "../../manifest/rules.ts";
import { normalizeSubscription } from "./normalize.ts";
import { subscriptionSpec, type WrittenSubscription } from "./schema.ts";

export const SUBSCRIPTION_RULES: ManifestRules<"Subscription", WrittenSubscription> = {
  schema: () => subscriptionSpec,
  normalize: normalizeSubscription,
  destinations: (spec) => [...subscriberIn(spec), ...replyAndSinks(spec)],
};

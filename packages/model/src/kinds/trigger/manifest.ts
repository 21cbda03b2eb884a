import { deadLetterSinkIn, subscriberIn } from "../../manifest/destination/list-destinations.ts";
import type { ManifestRules } from "../../manifest/rules.ts";
import { blankFilters } from "./blank-filters.ts";
import { normalizeTrigger } from "./normalize.ts";
import { triggerSpec, type WrittenTrigger } from "./schema.ts";

export const TRIGGER_RULES: ManifestRules<"Trigger", WrittenTrigger> = {
  schema: () => triggerSpec,
  normalize: normalizeTrigger,
  destinations: (spec) => [...subscriberIn(spec), ...deadLetterSinkIn(spec)],
  ignoredAnnotations: ["knative.dev/dependency"],
  // Every API version is read like v1, so the field is required in the old versions too.
  adviceIfMissing: {
    "spec.broker": 'write "broker: default" for the one that old versions of Knative assumed',
  },
  blankFieldErrors: blankFilters,
};

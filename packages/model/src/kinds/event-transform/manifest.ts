import { placed } from "../../manifest/destination/list-destinations.ts";
import { normalizeOptionalDestination } from "../../manifest/normalize/destination.ts";
import { at } from "../../manifest/normalize/warnings.ts";
import type { ManifestRules } from "../../manifest/rules.ts";
import { eventTransformSpec, type WrittenEventTransform } from "./schema.ts";

export const EVENT_TRANSFORM_RULES: ManifestRules<"EventTransform", WrittenEventTransform> = {
  schema: () => eventTransformSpec,
  normalize: ({ jsonata, sink, reply }, site) => ({
    jsonata,
    sink: normalizeOptionalDestination(sink, at(site, "sink")),
    reply,
  }),
  destinations: (spec) => placed(spec.sink, "sink"),
};

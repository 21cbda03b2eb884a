import { placedSink } from "../../manifest/destination/list-destinations.ts";
import type { ManifestRules } from "../../manifest/rules.ts";
import { oversizeTickErrors } from "./event-size.ts";
import { normalizePingSource } from "./normalize.ts";
import { pingSourceSpec, type WrittenPingSource } from "./schema.ts";

export const PING_SOURCE_RULES: ManifestRules<"PingSource", WrittenPingSource> = {
  schema: () => pingSourceSpec,
  normalize: normalizePingSource,
  destinations: (spec) => placedSink(spec.sink, "sink"),
  oversizeErrors: oversizeTickErrors,
};

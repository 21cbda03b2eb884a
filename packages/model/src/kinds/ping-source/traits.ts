import { SOURCES_GROUP } from "../api-groups.ts";
import type { SourceTraits } from "../traits.ts";
import type { PingSourceSpec } from "./spec.ts";

export const PING_SOURCE_TRAITS: SourceTraits<PingSourceSpec> = {
  role: "source",
  group: SOURCES_GROUP,
  shortNames: [],
  entrySuffix: "-kn-pingsource",
  childSuffix: /-kn-pingsource$/,
};

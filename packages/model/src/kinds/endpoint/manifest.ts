import type { ManifestRules } from "../../manifest/rules.ts";
import { normalizeEndpoint } from "./normalize.ts";
import { endpointSpec, type WrittenEndpoint } from "./schema.ts";

export const ENDPOINT_RULES: ManifestRules<"Endpoint", WrittenEndpoint> = {
  schema: () => endpointSpec,
  normalize: normalizeEndpoint,
  destinations: () => [],
  urls: ({ url }) => (typeof url === "string" ? [{ path: ["url"], url }] : []),
};

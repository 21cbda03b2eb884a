import { MILLRACE_GROUP } from "../api-groups.ts";
import type { SourceTraits } from "../traits.ts";
import type { WebhookSourceSpec } from "./spec.ts";

export const WEBHOOK_SOURCE_TRAITS: SourceTraits<WebhookSourceSpec> = {
  role: "source",
  group: MILLRACE_GROUP,
  shortNames: ["webhook"],
  verifiesSenders: true,
  entrySuffix: "-kn-webhooksource",
  childSuffix: /-kn-webhooksource$/,
  secrets: ({ secret }) => (secret === undefined ? [] : [secret]),
};

import { replyAndSinks } from "../../manifest/destination/list-destinations.ts";
import type { ManifestRules } from "../../manifest/rules.ts";
import { normalizeChannel } from "./normalize.ts";
import { channelSpec, type WrittenChannel } from "./schema.ts";

export const CHANNEL_RULES: ManifestRules<"Channel", WrittenChannel> = {
  schema: channelSpec,
  normalize: normalizeChannel,
  destinations: replyAndSinks,
  serverFields: ["subscribers"],
};

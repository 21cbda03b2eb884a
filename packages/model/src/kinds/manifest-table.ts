/**
 * How each kind's manifests are read. This is kept apart from `table.ts` because the schemas load
 * zod, which the console and most client commands do without.
 */

import type { ManifestRules } from "../manifest/rules.ts";
import { BROKER_RULES } from "./broker/manifest.ts";
import { CHANNEL_RULES } from "./channel/manifest.ts";
import { ENDPOINT_RULES } from "./endpoint/manifest.ts";
import { EVENT_TRANSFORM_RULES } from "./event-transform/manifest.ts";
import { PARALLEL_RULES } from "./parallel/manifest.ts";
import { PING_SOURCE_RULES } from "./ping-source/manifest.ts";
import { SEQUENCE_RULES } from "./sequence/manifest.ts";
import { SUBSCRIPTION_RULES } from "./subscription/manifest.ts";
import type { Kind } from "./table.ts";
import { TRIGGER_RULES } from "./trigger/manifest.ts";
import { WEBHOOK_SOURCE_RULES } from "./webhook-source/manifest.ts";

const RULES: { readonly [K in Kind]: ManifestRules<K> } = {
  Sequence: SEQUENCE_RULES,
  Parallel: PARALLEL_RULES,
  Channel: CHANNEL_RULES,
  Subscription: SUBSCRIPTION_RULES,
  Broker: BROKER_RULES,
  Trigger: TRIGGER_RULES,
  PingSource: PING_SOURCE_RULES,
  WebhookSource: WEBHOOK_SOURCE_RULES,
  EventTransform: EVENT_TRANSFORM_RULES,
  Endpoint: ENDPOINT_RULES,
};

export function rulesOf<K extends Kind>(kind: K): ManifestRules<K> {
  return RULES[kind];
}

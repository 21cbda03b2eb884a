import { deadLetterSinkIn, placedSink } from "../../manifest/destination/list-destinations.ts";
import { normalizeDelivery, warnOfIdleOnNoReply } from "../../manifest/normalize/delivery.ts";
import { normalizeDestination } from "../../manifest/normalize/destination.ts";
import { warnOfForeignPlaceholders } from "../../manifest/normalize/placeholders.ts";
import { at, type Site } from "../../manifest/normalize/warnings.ts";
import type { ManifestRules } from "../../manifest/rules.ts";
import { type WrittenWebhookSource, webhookSourceSpec } from "./schema.ts";
import type { WebhookSourceSpec } from "./spec.ts";

function normalize(written: WrittenWebhookSource, site: Site): WebhookSourceSpec {
  const sink = normalizeDestination(written.sink, at(site, "sink"));
  const delivery = normalizeDelivery(written.delivery, at(site, "delivery"));
  warnOfIdleOnNoReply(delivery, site);
  warnOfForeignPlaceholders(written.event, at(site, "event"));
  return { ...written, sink, delivery };
}

export const WEBHOOK_SOURCE_RULES: ManifestRules<"WebhookSource", WrittenWebhookSource> = {
  schema: () => webhookSourceSpec,
  normalize,
  destinations: (spec) => [...placedSink(spec.sink, "sink"), ...deadLetterSinkIn(spec)],
};

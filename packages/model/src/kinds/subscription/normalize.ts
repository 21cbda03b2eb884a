import { normalizeCall } from "../../manifest/normalize/call.ts";
import { normalizeDelivery, warnOfIdleOnNoReply } from "../../manifest/normalize/delivery.ts";
import {
  normalizeDestination,
  normalizeOptionalDestination,
} from "../../manifest/normalize/destination.ts";
import { at, type Site } from "../../manifest/normalize/warnings.ts";
import { CHANNEL_TYPE } from "../channel/normalize.ts";
import type { WrittenSubscription } from "./schema.ts";
import type { SubscriptionSpec } from "./spec.ts";

export function normalizeSubscription(written: WrittenSubscription, site: Site): SubscriptionSpec {
  const spec = {
    channel: { ...CHANNEL_TYPE, name: written.channel.name },
    subscriber: normalizeDestination(written.subscriber, at(site, "subscriber")),
    ...normalizeCall(written, site),
    reply: normalizeOptionalDestination(written.reply, at(site, "reply")),
    delivery: normalizeDelivery(written.delivery, at(site, "delivery")),
  };
  if (spec.reply === undefined) warnOfIdleOnNoReply(spec.delivery, site);
  return spec;
}

import type { FlowSpec } from "../../flow/spec.ts";
import { normalizeChannelTemplate } from "../../kinds/channel/normalize.ts";
import type { WrittenFlow } from "../schema/flow.ts";
import { normalizeDelivery } from "./delivery.ts";
import { normalizeOptionalDestination } from "./destination.ts";
import { at, type Site } from "./warnings.ts";

export function normalizeFlow(written: WrittenFlow, site: Site): FlowSpec {
  return {
    channelTemplate: normalizeChannelTemplate(written.channelTemplate, at(site, "channelTemplate")),
    reply: normalizeOptionalDestination(written.reply, at(site, "reply")),
    delivery: normalizeDelivery(written.delivery, at(site, "delivery")),
    history: written.history,
  };
}

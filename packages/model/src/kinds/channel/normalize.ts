import { normalizeDelivery } from "../../manifest/normalize/delivery.ts";
import { at, type Site, warnOfIgnored } from "../../manifest/normalize/warnings.ts";
import { apiVersionOf } from "../spellings.ts";
import type { WrittenChannel, WrittenChannelTemplate } from "./schema.ts";
import type { ChannelSpec, ChannelTemplate } from "./spec.ts";

export const CHANNEL_TYPE = { apiVersion: apiVersionOf("Channel"), kind: "Channel" } as const;

export function normalizeChannelTemplate(
  written: WrittenChannelTemplate | undefined,
  site: Site,
): ChannelTemplate | undefined {
  if (written === undefined) return undefined;
  const { delivery: policy, ...settings } = written.spec ?? {};
  warnOfIgnored(settings, at(site, "spec"));
  if (policy === undefined) return CHANNEL_TYPE;
  return {
    ...CHANNEL_TYPE,
    spec: { delivery: normalizeDelivery(policy, at(site, "spec", "delivery")) },
  };
}

export function normalizeChannel(written: WrittenChannel, site: Site): ChannelSpec {
  const { channelTemplate: template, delivery: policy, history, ...settings } = written;
  warnOfIgnored(settings, site);
  return {
    channelTemplate: normalizeChannelTemplate(template, at(site, "channelTemplate")),
    delivery: normalizeDelivery(policy, at(site, "delivery")),
    history,
  };
}

import { isUint8Array } from "node:util/types";
import { sendWebhook as sendSigned } from "@millrace/operations/send-webhook";
import type { NewWebhook, WebhookResult } from "../client-types.ts";
import { ArgumentError } from "../errors.ts";
import { checkKeys } from "./arguments.ts";
import { encodeData } from "./event.ts";
import type { Gateway } from "./gateway.ts";

export async function sendWebhook(
  gateway: Gateway,
  target: string,
  webhook: NewWebhook,
): Promise<WebhookResult> {
  checkKeys(webhook, ["data", "contentType", "type", "id", "secret", "secrets"]);
  const { kind, ...name } = gateway.nameOf(target);
  if (kind !== "WebhookSource") {
    throw new ArgumentError('a webhook is sent to a WebhookSource, as in "webhooksource/shop"');
  }
  const { data, type, id, secret, secrets } = webhook;
  const usualType = isUint8Array(data) ? "application/octet-stream" : "application/json";
  const { contentType = usualType } = webhook;
  const sent = await sendSigned(
    gateway.api,
    { kind, ...name },
    {
      body: encodeData(data, contentType),
      contentType,
      type,
      id,
      secret,
      secretsFolder: secrets,
      secretAdvice: "give its text as secret, or its folder as secrets",
    },
  );
  return { id: sent.id, duplicate: sent.isDuplicate, run: sent.run };
}

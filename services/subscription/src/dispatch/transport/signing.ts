import { createHmac } from "node:crypto";
import type { HeaderList, Message } from "@millrace/events";
import { overriding } from "./call.ts";
import type { ResolvedCredentials } from "./credentials.ts";

/** An Endpoint's own header takes the place of one that follows the event. */
export function withCredentials(
  message: Message,
  { headers, signingKeys }: ResolvedCredentials,
  key: string,
  now: Date,
): Message {
  const signature = signingKeys.length > 0 ? sign(signingKeys, key, message.body, now) : [];
  return { headers: overriding(message.headers, [...headers, ...signature]), body: message.body };
}

/** Signs as Standard Webhooks does. Its own library signs text, which would damage binary data. */
function sign(keys: readonly Buffer[], id: string, body: Uint8Array, now: Date): HeaderList {
  const seconds = String(Math.floor(now.getTime() / 1000));
  const signatures = keys.map((key) => {
    const hmac = createHmac("sha256", key).update(`${id}.${seconds}.`).update(body);
    return `v1,${hmac.digest("base64")}`;
  });
  return [
    ["webhook-id", id],
    ["webhook-timestamp", seconds],
    ["webhook-signature", signatures.join(" ")],
  ];
}

import type { HeaderList, Message } from "@millrace/events";
import { signStandard } from "@millrace/webhooks";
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

function sign(keys: readonly Buffer[], id: string, body: Uint8Array, now: Date): HeaderList {
  const timestamp = String(Math.floor(now.getTime() / 1000));
  return [["webhook-id", id], ...signStandard(keys, body, { id, timestamp })];
}

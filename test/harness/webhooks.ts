import type { User } from "./user.ts";

export interface Webhook {
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** With its question mark. */
  query?: string;
  method?: string;
}

/** One request to a WebhookSource. Its body is JSON unless the headers say otherwise. */
export async function postWebhook(
  { url, namespace }: Pick<User, "url" | "namespace">,
  name: string,
  { headers, body = "{}", query = "", method = "POST" }: Webhook = {},
) {
  const response = await fetch(`${url}/webhooks/${namespace}/${name}${query}`, {
    method,
    headers: { "content-type": "application/json", ...headers },
    body,
  });
  const isDuplicate = response.headers.get("millrace-duplicate") === "true";
  return { status: response.status, text: await response.text(), isDuplicate };
}

export const STORED = { status: 200, text: "", isDuplicate: false };
export const DUPLICATE = { ...STORED, isDuplicate: true };

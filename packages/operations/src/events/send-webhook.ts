import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Client, RunLink, Served } from "@millrace/api";
import type { ResourceName, WebhookSourceSpec } from "@millrace/model";
import {
  dataOf,
  deliveryOf,
  keysOf,
  type Scheme,
  schemeOf,
  signedHeaders,
} from "@millrace/webhooks";
import { unreadable } from "../files.ts";
import { UsageError, UserError } from "../user-error.ts";

export interface TestWebhook {
  readonly body: Uint8Array;
  readonly contentType?: string | undefined;
  /** The provider's own name for the event. */
  readonly type?: string | undefined;
  /** The delivery id. By default each request gets a new one, so that none is dropped. */
  readonly id?: string | undefined;
  /** The secret's text. It wins over `secretsFolder`. */
  readonly secret?: string | undefined;
  readonly secretsFolder?: string | undefined;
  /** Tells the user how to give a secret, if it is needed and there is none. */
  readonly secretAdvice: string;
}

export interface SentWebhook extends RunLink {
  /** The delivery id that the request had, in a header or in its body. */
  readonly id: string | undefined;
  readonly isDuplicate: boolean;
  /** What the gateway answered to a request that only checks the address. */
  readonly challenge: string | undefined;
}

/** Sends a request to a WebhookSource, signed as its provider would sign it. */
export async function sendWebhook(
  client: Client,
  name: ResourceName<"WebhookSource">,
  webhook: TestWebhook,
): Promise<SentWebhook> {
  const { spec } = (await client.summary(name)).resource as Served<"WebhookSource">;
  const scheme = schemeOf(spec);
  checkHeaders(spec, scheme, webhook);
  const { body, contentType, type, id = randomUUID() } = webhook;
  const key = await keyFor(spec, scheme, webhook);
  const headers = [
    ...signedHeaders(scheme, key, { body, id, type, nowMs: Date.now() }),
    ...(contentType ? [["content-type", contentType] as const] : []),
  ];
  const { isDuplicate, run, text } = await client.publishWebhook(name, { headers, body });
  const head = { headers: Object.fromEntries(headers) };
  const sent = deliveryOf(scheme, head, dataOf(body, contentType));
  const challenge = sent.challenge === undefined ? undefined : text;
  return { id: sent.id, run, isDuplicate, challenge };
}

/** The body is sent as it was given, so what a provider keeps in the body cannot be set apart. */
function checkHeaders(
  { provider }: WebhookSourceSpec,
  { idHeader, typeHeader }: Scheme,
  { id, type, contentType }: TestWebhook,
): void {
  if (type !== undefined && typeHeader === undefined) {
    throw new UsageError(
      `the provider ${provider} sends no type in a header; put it in the data, or in spec.event.type`,
    );
  }
  if (id !== undefined && idHeader === undefined) {
    throw new UsageError(
      `the provider ${provider} has its delivery id in the body; put it in the data`,
    );
  }
  for (const [what, value] of Object.entries({ id, type, "content type": contentType })) {
    if (value === undefined || (typeof value === "string" && /^[!-~]([ -~]*[!-~])?$/.test(value)))
      continue;
    throw new UsageError(`the ${what} must be printable ASCII, to fit in a header`);
  }
}

/** Of several lines in the secret, the first that is a key is used. */
async function keyFor(
  { provider, secret: name }: WebhookSourceSpec,
  { signature }: Scheme,
  { secret, secretsFolder, secretAdvice }: TestWebhook,
): Promise<Buffer | undefined> {
  if (signature === undefined || name === undefined) return undefined;
  // The name comes from the gateway, which must not be able to choose a file outside the folder.
  const path = secretsFolder && join(secretsFolder, basename(name));
  const text = secret ?? (path ? await readFile(path, "utf8").catch(unreadable(path)) : undefined);
  if (text === undefined) {
    throw new UsageError(`the request must be signed with the secret ${name}; ${secretAdvice}`);
  }
  const lines = text.split(/[\r\n]/).map((line) => line.trim());
  const [key] = keysOf(signature, lines);
  if (key) return key;
  throw new UserError(`the secret ${name} holds no key that the provider ${provider} can use`);
}

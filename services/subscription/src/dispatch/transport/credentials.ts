import { createHmac } from "node:crypto";
import type { HeaderList, Message } from "@millrace/events";
import type { Credentials, Target } from "@millrace/model";
import { badSecretFile, type SecretFolder, type SecretProblem } from "@millrace/runtime";

/** A target's credentials, with their secrets read. They are kept for one attempt only. */
export interface ResolvedCredentials {
  readonly headers: HeaderList;
  readonly signingKey?: Buffer;
  /** By name, the values that must not come back in a reply or a dead letter. */
  readonly secrets: ReadonlyMap<string, string>;
}

export type CredentialsByTarget = ReadonlyMap<Target, ResolvedCredentials>;

const HEADER_TEXT = /^[\t -~]*$/;
const SIGNING_SECRET = /^whsec_(?<key>[A-Za-z\d+/]{2,}={0,2})$/;
const NOT_A_HEADER = badSecretFile("holds a line break, or another character no header can");
const NOT_A_SIGNING_SECRET = badSecretFile('must be "whsec_" and then base64');

export function hasCredentials(target: Target | undefined): target is Target & Credentials {
  if (target === undefined || target.kind === "mesh") return false;
  return target.headers !== undefined || target.signingSecret !== undefined;
}

/** Reads the secrets that a target names. The first that cannot be used is the result. */
export async function resolveCredentials(
  { headers: sources = {}, signingSecret }: Credentials,
  folder: SecretFolder,
): Promise<ResolvedCredentials | SecretProblem> {
  const secrets = new Map<string, string>();
  const headers: [string, string][] = [];
  for (const [header, source] of Object.entries(sources)) {
    if (typeof source === "string") {
      headers.push([header, source]);
      continue;
    }
    const secret = await folder.read(source.secret);
    if ("problem" in secret) return naming(source.secret, secret);
    if (!HEADER_TEXT.test(secret.value)) return naming(source.secret, NOT_A_HEADER);
    headers.push([header, (source.prefix ?? "") + secret.value]);
    secrets.set(source.secret, secret.value.trim() || secret.value);
  }
  if (signingSecret === undefined) return { headers, secrets };

  const secret = await folder.read(signingSecret);
  if ("problem" in secret) return naming(signingSecret, secret);
  const key = SIGNING_SECRET.exec(secret.value)?.groups?.key;
  if (key === undefined) return naming(signingSecret, NOT_A_SIGNING_SECRET);
  secrets.set(signingSecret, key);
  return { headers, signingKey: Buffer.from(key, "base64"), secrets };
}

function naming(name: string, { problem, advice }: SecretProblem): SecretProblem {
  return { problem: `the secret "${name}" ${problem}`, advice };
}

/** An Endpoint's own header takes the place of one that follows the event. */
export function withCredentials(
  message: Message,
  credentials: ResolvedCredentials,
  key: string,
  now: Date,
): Message {
  const own = new Set(credentials.headers.map(([name]) => name.toLowerCase()));
  const others = message.headers.filter(([name]) => !own.has(name.toLowerCase()));
  const signature = credentials.signingKey
    ? sign(credentials.signingKey, key, message.body, now)
    : [];
  return { headers: [...others, ...credentials.headers, ...signature], body: message.body };
}

/** Signs as Standard Webhooks does. Its own library signs text, which would damage binary data. */
function sign(signingKey: Buffer, id: string, body: Uint8Array, now: Date): HeaderList {
  const seconds = String(Math.floor(now.getTime() / 1000));
  const hmac = createHmac("sha256", signingKey).update(`${id}.${seconds}.`).update(body);
  return [
    ["webhook-id", id],
    ["webhook-timestamp", seconds],
    ["webhook-signature", `v1,${hmac.digest("base64")}`],
  ];
}

/*
 * Keeps secrets out of dead letters, replies and results. Services quote the token that they refuse, and
 * debugging services echo their whole request.
 */

import type { Message } from "@millrace/events";
import type { Response } from "./call.ts";
import type { ResolvedCredentials } from "./credentials.ts";

/** A shorter value turns up in ordinary data by chance. */
const TELLING_LENGTH = 8;

/** The value as it was sent, and as JSON and URLs would spell it. */
function spellingsOf(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  return [value, json, json.replaceAll("/", "\\/"), encodeURIComponent(value)];
}

function secretsIn({ secrets, tokens }: ResolvedCredentials): ResolvedCredentials["secrets"] {
  return [...secrets, ...(tokens?.recent ?? []).map((token) => ["OAuth2 token", token] as const)];
}

/** Latin-1 keeps every byte as it is, so text in it can stand for bytes. */
function withoutValues(latin1: string, values: readonly string[]): string {
  const spellings = values.flatMap(spellingsOf).map((each) => Buffer.from(each).toString("latin1"));
  return spellings
    .sort((a, b) => b.length - a.length)
    .reduce((text, spelling) => text.replaceAll(spelling, "[secret]"), latin1);
}

function bytesWithout(bytes: Uint8Array, values: readonly string[]): Uint8Array {
  if (values.length === 0) return bytes;
  return Buffer.from(withoutValues(Buffer.from(bytes).toString("latin1"), values), "latin1");
}

/** For the text of a failure, which is stored with its dead letter. */
export function redact(
  detail: Uint8Array,
  credentialsByTarget: Iterable<ResolvedCredentials>,
): Uint8Array {
  const values = [...credentialsByTarget].flatMap(secretsIn).map(([, value]) => value);
  return bytesWithout(detail, values);
}

/** For a response that an expression will read, or that a `result` will keep. */
export function redactResponse(
  response: Response,
  credentials: ResolvedCredentials | undefined,
): Response {
  if (credentials === undefined) return response;
  const values = secretsIn(credentials)
    .map(([, value]) => value)
    .filter(({ length }) => length >= TELLING_LENGTH);
  return {
    ...response,
    headers: response.headers.map(([name, text]) => [name, withoutValues(text, values)]),
    body: bytesWithout(response.body, values),
  };
}

/** The name of a secret that is in `output`, and that `input` did not already hold. */
export function leakedSecret(
  credentials: ResolvedCredentials,
  output: Message,
  input: Message,
): string | undefined {
  for (const [name, value] of secretsIn(credentials)) {
    if (value.length >= TELLING_LENGTH && holds(output, value) && !holds(input, value)) return name;
  }
  return undefined;
}

function holds({ headers, body }: Message, value: string): boolean {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  return spellingsOf(value).some(
    (spelling) => bytes.includes(spelling) || headers.some(([, text]) => text.includes(spelling)),
  );
}

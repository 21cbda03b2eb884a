/*
 * Keeps secrets out of dead letters, replies and results. Services quote the token that they refuse, and
 * debugging services echo their whole request.
 */

import { isJsonType, type Message, NO_BODY } from "@millrace/events";
import { headerValue } from "@millrace/store";
import type { Response } from "./call.ts";
import type { ResolvedCredentials } from "./credentials.ts";
import { finderIn, latin1Of } from "./find-values.ts";

type Secrets = ResolvedCredentials["secrets"];

/** A shorter value turns up in ordinary data by chance. */
const TELLING_LENGTH = 8;
const BREAKS_JSON =
  "holds the value of one of the Endpoint's secrets, and would not be JSON without it; " +
  "if that is by chance, as in a number, use a longer secret";

function secretsIn({ secrets, tokens }: ResolvedCredentials): Secrets {
  return [...secrets, ...(tokens?.recent ?? []).map((token) => ["OAuth2 token", token] as const)];
}

function withoutValues(latin1: string, values: readonly string[]): string {
  const spans = values.flatMap(finderIn(latin1)).sort((a, b) => a.start - b.start);
  let redacted = "";
  let copiedUpTo = 0;
  for (const { start, end } of spans) {
    if (start >= copiedUpTo) redacted += `${latin1.slice(copiedUpTo, start)}[secret]`;
    copiedUpTo = Math.max(copiedUpTo, end);
  }
  return redacted + latin1.slice(copiedUpTo);
}

/** Gives `bytes` themselves if they hold none of the values. */
function bytesWithout(bytes: Uint8Array, values: readonly string[]): Uint8Array {
  if (values.length === 0) return bytes;
  const text = latin1Of(bytes);
  const redacted = withoutValues(text, values);
  return redacted === text ? bytes : Buffer.from(redacted, "latin1");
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
  const headers = response.headers.map(
    ([name, text]) => [name, withoutValues(text, values)] as const,
  );
  const body = bytesWithout(response.body, values);
  // JSON that is not valid is read as a string, so the event would silently change its shape.
  if (body !== response.body && isJson(response) && !isJson({ headers, body })) {
    return { ...response, headers, body: NO_BODY, withheld: BREAKS_JSON };
  }
  return { ...response, headers, body };
}

function isJson({ headers, body }: Message): boolean {
  const contentType = headerValue(headers, "content-type");
  if (contentType !== undefined && !isJsonType(contentType)) return false;
  try {
    JSON.parse(new TextDecoder().decode(body));
    return true;
  } catch {
    return false;
  }
}

/** The name of a secret that is in `output`, and that `input` did not already hold. */
export function leakedSecret(
  credentials: ResolvedCredentials,
  output: Message,
  input: Message,
): string | undefined {
  const telling = secretsIn(credentials).filter(([, value]) => value.length >= TELLING_LENGTH);
  const inOutput = heldBy(output, telling);
  const inInput = heldBy(input, inOutput);
  return inOutput.find((secret) => !inInput.includes(secret))?.[0];
}

function heldBy({ headers, body }: Message, secrets: Secrets): Secrets {
  if (secrets.length === 0) return secrets;
  const headerText = headers.map(([, text]) => text).join("\n");
  const find = finderIn(`${latin1Of(headerText)}\n${latin1Of(body)}`);
  return secrets.filter(([, value]) => find(value).length > 0);
}

/*
 * Keeps secrets out of dead letters and replies. Services quote the token that they refuse, and
 * debugging services echo their whole request.
 */

import type { Message } from "@millrace/events";
import type { ResolvedCredentials } from "./credentials.ts";

/** A shorter value turns up in ordinary data by chance. */
const TELLING_LENGTH = 8;

/** The value as it was sent, and as JSON and URLs would spell it. */
function spellingsOf(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  return [value, json, json.replaceAll("/", "\\/"), encodeURIComponent(value)];
}

/** For the text of a failure, which is stored with its dead letter. */
export function redact(
  detail: Uint8Array,
  credentialsByTarget: Iterable<ResolvedCredentials>,
): Uint8Array {
  const spellings = [...credentialsByTarget].flatMap(({ secrets }) =>
    [...secrets.values()].flatMap(spellingsOf),
  );
  if (spellings.length === 0) return detail;
  // Latin-1 keeps every byte as it is, and a secret is ASCII.
  let text = Buffer.from(detail).toString("latin1");
  for (const spelling of spellings.sort((a, b) => b.length - a.length)) {
    text = text.replaceAll(spelling, "[secret]");
  }
  return Buffer.from(text, "latin1");
}

/** The name of a secret that is in `output`, and that `input` did not already hold. */
export function leakedSecret(
  { secrets }: ResolvedCredentials,
  output: Message,
  input: Message,
): string | undefined {
  for (const [name, value] of secrets) {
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

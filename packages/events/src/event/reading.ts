import type { CloudEvent } from "./event.ts";

/** Why an event was not accepted. The message is written for the person who sent the event. */
export type Refusal = { readonly kind: "invalid" | "tooLarge"; readonly message: string };
/** The result of decoding a message as one event. */
export type Reading = { readonly kind: "event"; readonly event: CloudEvent } | Refusal;
export type BatchReading =
  { readonly kind: "events"; readonly events: readonly CloudEvent[] } | Refusal;

const QUOTED_LENGTH_MAX = 64;
const UNPRINTABLE = /[\p{C}\p{Zl}\p{Zp}]/gu;

export function invalid(message: string): Refusal {
  return { kind: "invalid", message };
}

export function tooLarge(message: string): Refusal {
  return { kind: "tooLarge", message };
}

/** Quotes a user's text, shortened and escaped, since refusals end up in terminals and logs. */
export function quote(text: string): string {
  const quoted = JSON.stringify(text.slice(0, QUOTED_LENGTH_MAX)).replace(UNPRINTABLE, escaped);
  return text.length > QUOTED_LENGTH_MAX ? `${quoted}...` : quoted;
}

function escaped(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

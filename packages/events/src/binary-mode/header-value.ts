import { isUtf8 } from "node:buffer";
import type { AttributeValue, CloudEvent } from "../event/event.ts";

/** Matches what must be percent-encoded: `"`, `%`, and everything that is not visible ASCII. */
const NEEDS_ENCODING = /[^!#$&-~]/;
const RUNS_TO_ENCODE = new RegExp(`${NEEDS_ENCODING.source}+`, "g");
const STRAY_PERCENT = /%(?![0-9a-f]{2})/gi;
const BACKSLASH_PAIR = /\\(.)/gs;
const NON_ASCII = /[\u0080-\uffff]/;

/**
 * The header value for an attribute: the original one if it was kept, and otherwise
 * percent-encoded.
 */
export function headerValue(event: CloudEvent, name: string, value: AttributeValue): string {
  return event.spellings?.get(name) ?? encodeHeaderValue(String(value));
}

/** Whether encoding and decoding both leave this text as it is, on HTTP and on NATS. */
export function isPlain(text: string): boolean {
  return !NEEDS_ENCODING.test(text);
}

function encodeHeaderValue(text: string): string {
  return isPlain(text) ? text : text.replace(RUNS_TO_ENCODE, percentEncode);
}

/**
 * A `%` that starts no escape stands for itself. If the escapes are not UTF-8, as in `50%debit`,
 * the sender does not percent-encode at all (Go's SDK does not), and the value is as written.
 */
export function decodeHeaderValue(spelling: string): string {
  const text = unquote(spelling);
  if (!text.includes("%")) return text;
  try {
    return decodeURIComponent(text.replace(STRAY_PERCENT, "%25"));
  } catch {
    return text;
  }
}

/**
 * Whether an original header value must be kept: it differs from how we would encode `value`, and
 * nats.js, which trims header values, would not change it.
 */
export function isWorthKeeping(spelling: string, value: string): boolean {
  return spelling !== encodeHeaderValue(value) && spelling === spelling.trim();
}

/**
 * Decodes a header value, which Node gives as one character for each byte, as UTF-8. Undefined if
 * the bytes are not UTF-8.
 */
export function fromHttpBytes(value: string): string | undefined {
  if (!NON_ASCII.test(value)) return value;
  const bytes = Buffer.from(value, "latin1");
  return isUtf8(bytes) && bytes.toString("latin1") === value ? bytes.toString() : undefined;
}

export function toHttpBytes(text: string): string {
  return NON_ASCII.test(text) ? Buffer.from(text).toString("latin1") : text;
}

function percentEncode(run: string): string {
  return Buffer.from(run).toString("hex").toUpperCase().replace(/../g, "%$&");
}

function unquote(text: string): string {
  if (text.length < 2 || !text.startsWith('"') || !text.endsWith('"')) return text;
  const inside = text.slice(1, -1);
  const isOneString = !/["\\]/.test(inside.replace(BACKSLASH_PAIR, ""));
  return isOneString ? inside.replace(BACKSLASH_PAIR, "$1") : text;
}

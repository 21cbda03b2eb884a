/*
 * An event's data as text that a person can read and edit. A text area turns every line break into
 * a line feed and cannot show most bytes, so each notation writes only what a text area keeps.
 */

/**
 * `plain` is the data itself. `crlf` is the same, but each line break stands for CR LF. The other
 * two have backslash escapes: `escapedText` keeps lines and letters, and `escapedBytes` only ASCII.
 */
export type Notation = "plain" | "crlf" | "escapedText" | "escapedBytes";

export interface DataText {
  readonly notation: Notation;
  readonly text: string;
}

export type Encoding =
  | { readonly kind: "bytes"; readonly bytes: Uint8Array }
  | { readonly kind: "badEscape"; readonly offset: number };

const TEXT_TYPE =
  /^text\/|^[^;]*(json|jsonl|json-seq|xml|yaml|toml|csv|sql|graphql|javascript|urlencoded)\s*(;|$)|charset=/i;
/** Control characters but for tab and line feed, the byte order mark, and marks that move text. */
const INVISIBLE = String.raw`(?![\t\n])[\p{Cc}\ufeff\u2028\u2029\u202a-\u202e\u2066-\u2069]`;
const HAS_INVISIBLE = new RegExp(INVISIBLE, "u");
const ESCAPED_IN_TEXT = new RegExp(String.raw`\\|${INVISIBLE}`, "gu");
const ESCAPED_IN_LEGACY_TEXT = /\\|[^\t\n -~]/g;
const ESCAPED_IN_BYTES = /\\|[^ -~]/g;
const ESCAPE_OR_RUN = /\\x(?<hex>[\da-fA-F]{2})|\\(?<letter>[\\nrt])|[^\\]+|\\/g;
const LETTER_BYTES: Readonly<Record<string, number>> = { "\\": 0x5c, n: 0x0a, r: 0x0d, t: 0x09 };

const encoder = new TextEncoder();

/** {@link encode} gives these bytes back. Data with no content type is text if it looks like it. */
export function toDataText(bytes: Uint8Array, contentType: string | undefined): DataText {
  const text = decodeUtf8(bytes);
  const isText = contentType === undefined ? text !== undefined : TEXT_TYPE.test(contentType);
  if (!isText) {
    return { notation: "escapedBytes", text: latin1(bytes).replace(ESCAPED_IN_BYTES, escapeByte) };
  }
  if (text === undefined) {
    const escaped = latin1(bytes).replace(ESCAPED_IN_LEGACY_TEXT, escapeByte);
    return { notation: "escapedText", text: escaped };
  }
  if (!HAS_INVISIBLE.test(text)) return { notation: "plain", text };

  const lines = text.split("\r\n");
  if (lines.every((line) => !line.includes("\n") && !HAS_INVISIBLE.test(line))) {
    return { notation: "crlf", text: lines.join("\n") };
  }
  return { notation: "escapedText", text: text.replace(ESCAPED_IN_TEXT, escapeCharacter) };
}

export function encode({ notation, text }: DataText): Encoding {
  if (notation === "plain") return { kind: "bytes", bytes: encoder.encode(text) };
  if (notation === "crlf") {
    return { kind: "bytes", bytes: encoder.encode(text.replaceAll("\n", "\r\n")) };
  }

  const bytes: number[] = [];
  for (const { 0: written, groups: { hex, letter } = {}, index } of text.matchAll(ESCAPE_OR_RUN)) {
    if (written === "\\") return { kind: "badEscape", offset: index };
    if (hex !== undefined) bytes.push(Number.parseInt(hex, 16));
    else if (letter !== undefined) bytes.push(LETTER_BYTES[letter] ?? 0);
    else for (const byte of encoder.encode(written)) bytes.push(byte);
  }
  return { kind: "bytes", bytes: Uint8Array.from(bytes) };
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(latin1(bytes));
}

/** Undefined if the bytes are not UTF-8. A byte order mark is kept. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** One character for each byte. `TextDecoder` would read "latin1" as Windows-1252. */
function latin1(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

function escapeByte(byte: string): string {
  if (byte === "\\") return "\\\\";
  if (byte === "\r") return "\\r";
  return `\\x${byte.charCodeAt(0).toString(16).padStart(2, "0")}`;
}

function escapeCharacter(character: string): string {
  return latin1(encoder.encode(character)).replace(/./gs, escapeByte);
}

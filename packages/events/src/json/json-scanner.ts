/*
 * Finds where JSON values begin and end, checking their syntax but building nothing. `JSON.parse`
 * would round long numbers, and allocate every part of data that we only pass on. UTF-8 is for the
 * caller to check.
 *
 * The `skip` functions take an offset and return the one after what they skipped, or MALFORMED.
 * No byte lies at that offset, so they can be chained and checked once at the end.
 */

const MALFORMED = -1;
/** Stands for the byte beyond either end of the input. It matches nothing. */
const NO_BYTE = -1;

const TAB = 0x09;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const PLUS = 0x2b;
const COMMA = 0x2c;
const MINUS = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;
const NINE = 0x39;
const COLON = 0x3a;
const UPPER_E = 0x45;
const OPEN_ARRAY = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_ARRAY = 0x5d;
const LOWER_E = 0x65;
const LOWER_F = 0x66;
const LOWER_N = 0x6e;
const LOWER_T = 0x74;
const LOWER_U = 0x75;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

const SHORT_ESCAPES: ReadonlySet<number> = new Set(Buffer.from('"\\/bfnrt'));
const HEX_DIGITS: ReadonlySet<number> = new Set(Buffer.from("0123456789abcdefABCDEF"));

export type JsonKind = "object" | "array" | "string" | "number" | "boolean" | "null";

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Member {
  readonly key: Span;
  readonly value: Span;
}

export function isJson(bytes: Uint8Array): boolean {
  const end = skipValue(bytes, skipSpace(bytes, 0));
  return end !== MALFORMED && skipSpace(bytes, end) === bytes.length;
}

/** The kind of the first value at or after `start`, judged by its first byte alone. */
export function kindAt(bytes: Uint8Array, start: number): JsonKind {
  switch (bytes[skipSpace(bytes, start)] ?? NO_BYTE) {
    case OPEN_OBJECT:
      return "object";
    case OPEN_ARRAY:
      return "array";
    case QUOTE:
      return "string";
    case LOWER_T:
    case LOWER_F:
      return "boolean";
    case LOWER_N:
      return "null";
    default:
      return "number";
  }
}

/**
 * Calls `visit` for each member, and returns whether `bytes` are exactly one JSON object. It may
 * have visited some members before it finds that they are not.
 */
export function scanObject(bytes: Uint8Array, visit: (member: Member) => void): boolean {
  return scanContainer(bytes, OPEN_OBJECT, CLOSE_OBJECT, (keyStart) => {
    const keyEnd = skipString(bytes, keyStart);
    const start = skipColon(bytes, keyEnd);
    const end = skipValue(bytes, start);
    if (end !== MALFORMED) visit({ key: { start: keyStart, end: keyEnd }, value: { start, end } });
    return end;
  });
}

/** Like {@link scanObject}, for the elements of a JSON array. */
export function scanArray(bytes: Uint8Array, visit: (element: Span) => void): boolean {
  return scanContainer(bytes, OPEN_ARRAY, CLOSE_ARRAY, (start) => {
    const end = skipValue(bytes, start);
    if (end !== MALFORMED) visit({ start, end });
    return end;
  });
}

function scanContainer(
  bytes: Uint8Array,
  opener: number,
  closer: number,
  skipEntry: (start: number) => number,
): boolean {
  let at = skipSpace(bytes, 0);
  if (bytes[at] !== opener) return false;
  at = skipSpace(bytes, at + 1);
  let hasEntry = bytes[at] !== closer;
  while (hasEntry) {
    at = skipSpace(bytes, skipEntry(at));
    hasEntry = bytes[at] === COMMA;
    if (hasEntry) at = skipSpace(bytes, at + 1);
  }
  return bytes[at] === closer && skipSpace(bytes, at + 1) === bytes.length;
}

/**
 * Tracks nesting in a byte array rather than by recursion, so that no depth can overflow the stack.
 */
function skipValue(bytes: Uint8Array, start: number): number {
  if (bytes[start] !== OPEN_OBJECT && bytes[start] !== OPEN_ARRAY) return skipScalar(bytes, start);
  let closers: Uint8Array = new Uint8Array(32);
  let depth = 0;
  let at = start;
  while (at !== MALFORMED) {
    if (bytes[at] === OPEN_OBJECT || bytes[at] === OPEN_ARRAY) {
      const closer = bytes[at] === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY;
      if (depth === closers.length) closers = doubled(closers);
      closers[depth++] = closer;
      at = skipSpace(bytes, at + 1);
      if (bytes[at] !== closer) {
        if (closer === CLOSE_OBJECT) at = skipKey(bytes, at);
        continue;
      }
    } else {
      at = skipSpace(bytes, skipScalar(bytes, at));
    }

    while (bytes[at] === closers[depth - 1]) {
      if (--depth === 0) return at + 1;
      at = skipSpace(bytes, at + 1);
    }
    if (bytes[at] !== COMMA) return MALFORMED;
    at = skipSpace(bytes, at + 1);
    if (closers[depth - 1] === CLOSE_OBJECT) at = skipKey(bytes, at);
  }
  return MALFORMED;
}

function doubled(stack: Uint8Array): Uint8Array {
  const larger = new Uint8Array(stack.length * 2);
  larger.set(stack);
  return larger;
}

function skipKey(bytes: Uint8Array, start: number): number {
  return skipColon(bytes, skipString(bytes, start));
}

function skipColon(bytes: Uint8Array, start: number): number {
  const at = skipSpace(bytes, start);
  return bytes[at] === COLON ? skipSpace(bytes, at + 1) : MALFORMED;
}

function skipScalar(bytes: Uint8Array, start: number): number {
  switch (bytes[start] ?? NO_BYTE) {
    case QUOTE:
      return skipString(bytes, start);
    case LOWER_T:
      return skipWord(bytes, start, "true");
    case LOWER_F:
      return skipWord(bytes, start, "false");
    case LOWER_N:
      return skipWord(bytes, start, "null");
    default:
      return skipNumber(bytes, start);
  }
}

function skipString(bytes: Uint8Array, start: number): number {
  if (bytes[start] !== QUOTE) return MALFORMED;
  let at = start + 1;
  for (;;) {
    const byte = bytes[at] ?? NO_BYTE;
    if (byte === QUOTE) return at + 1;
    if (byte < SPACE) return MALFORMED;
    at = byte === BACKSLASH ? skipEscape(bytes, at) : at + 1;
  }
}

function skipEscape(bytes: Uint8Array, start: number): number {
  const letter = bytes[start + 1] ?? NO_BYTE;
  if (letter !== LOWER_U) return SHORT_ESCAPES.has(letter) ? start + 2 : MALFORMED;
  const end = start + "\\u0000".length;
  for (let at = start + 2; at < end; at++) {
    if (!HEX_DIGITS.has(bytes[at] ?? NO_BYTE)) return MALFORMED;
  }
  return end;
}

function skipWord(bytes: Uint8Array, start: number, word: string): number {
  for (let index = 0; index < word.length; index++) {
    if (bytes[start + index] !== word.charCodeAt(index)) return MALFORMED;
  }
  return start + word.length;
}

function skipNumber(bytes: Uint8Array, start: number): number {
  let at = bytes[start] === MINUS ? start + 1 : start;
  at = bytes[at] === ZERO ? at + 1 : skipDigits(bytes, at);
  if (bytes[at] === DOT) at = skipDigits(bytes, at + 1);
  if (bytes[at] === LOWER_E || bytes[at] === UPPER_E) {
    const isSigned = bytes[at + 1] === PLUS || bytes[at + 1] === MINUS;
    at = skipDigits(bytes, isSigned ? at + 2 : at + 1);
  }
  return at;
}

function skipDigits(bytes: Uint8Array, start: number): number {
  let at = start;
  while (isDigit(bytes[at] ?? NO_BYTE)) at++;
  return at > start ? at : MALFORMED;
}

function skipSpace(bytes: Uint8Array, start: number): number {
  let at = start;
  while (isSpace(bytes[at] ?? NO_BYTE)) at++;
  return at;
}

function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= NINE;
}

function isSpace(byte: number): boolean {
  return byte === SPACE || byte === LINE_FEED || byte === CARRIAGE_RETURN || byte === TAB;
}

/*
 * Reads and writes JSON without rounding any number. JavaScript's numbers are doubles, so
 * `JSON.parse` turns the id 9007199254740993 into 9007199254740992. Here such a number becomes a
 * `LongNumber`, which JSONata can copy and test for equality, and refuses to calculate with.
 */

import { randomUUID } from "node:crypto";

/** A long number passes through `JSON.parse` and `JSON.stringify` as a string that starts with this. */
const MARK = `number-${randomUUID()}:`;
const MARKED_STRING = new RegExp(`"${MARK}([^"]+)"`, "g");

/** Most JSON has no number with this many digits or an exponent, and needs no closer look. */
const SUSPECT_NUMBER = /(?:^|[:,[\s])-?(?:\d[\d.]{15}|\d[\d.]*e[+-]?\d+(?:$|[,\]}\s]))/i;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
/** The most digits that a program needs in order to print a double. */
const DOUBLE_DIGITS = 17;

/** A number that a double cannot hold, kept as it was written. */
export class LongNumber {
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  toJSON(): string {
    return MARK + this.digits;
  }
}

/** Whether a double this large may be the rounded result of a calculation on whole numbers. */
export function isUnsafe(value: unknown): boolean {
  return typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER);
}

export function unsafeNumberError(): RangeError {
  return new RangeError(`it makes a number beyond ±${Number.MAX_SAFE_INTEGER}, which is not exact`);
}

/** Whether the number that is written as `token` survives being read as a double. */
export function fitsDouble(token: string): boolean {
  const value = Number(token);
  if (isUnsafe(value)) return false;
  const digits = significantDigits(token);
  if (digits === "" || digits === significantDigits(String(value))) return true;
  // C and PHP print the double 0.1 as 0.10000000000000001. Reading that as 0.1 loses nothing.
  return (
    digits.length <= DOUBLE_DIGITS && digits === significantDigits(value.toPrecision(digits.length))
  );
}

function significantDigits(token: string): string {
  const [mantissa = ""] = token.split(/e/i);
  return /[1-9](?:\d*[1-9])?/.exec(mantissa.replace(".", ""))?.[0] ?? "";
}

/** Parses valid JSON. `longNumber` gives the value for each number that a double cannot hold. */
export function parseExact(
  json: string,
  longNumber = (digits: string): LongNumber => new LongNumber(digits),
): unknown {
  if (!SUSPECT_NUMBER.test(json)) return JSON.parse(json);
  const marked = json.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || fitsDouble(token) ? token : `"${MARK}${token}"`,
  );
  if (marked.length === json.length) return JSON.parse(json);
  return JSON.parse(marked, (_key, value: unknown) =>
    typeof value === "string" && value.startsWith(MARK)
      ? longNumber(value.slice(MARK.length))
      : value,
  );
}

/** Puts back the digits of each `LongNumber` in the output of `JSON.stringify`. */
export function restoreLongNumbers(json: string): string {
  return json.includes(MARK) ? json.replace(MARKED_STRING, "$1") : json;
}

/** The JSON of an expression's value, or undefined for no value. Throws if JSON cannot hold it. */
export function stringifyExact(value: unknown): string | undefined {
  if (value === undefined) return undefined;
  return restoreLongNumbers(JSON.stringify(value, refuseInexact));
}

function refuseInexact(_key: string, value: unknown): unknown {
  if (typeof value === "function") throw new TypeError("it gives a function, which is no value");
  if (isUnsafe(value)) throw unsafeNumberError();
  return value;
}

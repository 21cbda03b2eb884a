/** JSON in which a long integer is a bigint. Node 20's own functions cannot see or write digits. */

import { randomUUID } from "node:crypto";

/** Marks a long integer while it is carried as a string. No data can hold the mark by chance. */
const MARK = randomUUID();
const MARKED = new RegExp(String.raw`"${MARK}(-?\d+)"`, "g");
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
/** An integer with more digits is unlikely to be an id, and is slow to convert to a bigint. */
const LONG_INTEGER = /^-?\d{16,1000}$/;

export function parseJson(text: string): unknown {
  // This also makes sure that the pattern meets only valid JSON.
  const rounded: unknown = JSON.parse(text);
  if (!/\d{16}/.test(text)) return rounded;

  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    LONG_INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${MARK}${token}"` : token,
  );
  return JSON.parse(marked, (_key, value: unknown) =>
    typeof value === "string" && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value,
  );
}

/** Like `JSON.stringify`, it gives nothing for a function, and throws on a cycle. */
export function writeJson(value: unknown, indent?: number): string | undefined {
  function mark(this: Record<string, unknown>, key: string, shown: unknown): unknown {
    // Some programs give BigInt a toJSON, which has already made a string of `shown`.
    const original = typeof this[key] === "bigint" ? this[key] : shown;
    return typeof original === "bigint" ? `${MARK}${original}` : shown;
  }
  const marked: string | undefined = JSON.stringify(value, mark, indent);
  return marked?.replace(MARKED, "$1");
}

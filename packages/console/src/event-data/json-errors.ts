/* Says where typed text goes wrong. `JSON.parse` gives no position in some browsers. */

import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { isJson } from "./event-json.ts";

const FAULTS: Readonly<Record<string, string>> = {
  PropertyNameExpected: "a name in double quotes is expected",
  ValueExpected: "a value is expected",
  ColonExpected: "a colon is expected",
  CommaExpected: "a comma is expected",
  CloseBraceExpected: "a closing } is expected",
  CloseBracketExpected: "a closing ] is expected",
  EndOfFileExpected: "text follows the end of the value",
  UnexpectedEndOfString: "a string is not closed",
  InvalidCommentToken: "JSON has no comments",
  InvalidSymbol: "a name or a string needs straight double quotes",
};

export function positionText(text: string, offset: number): string {
  const before = text.slice(0, offset);
  return `line ${before.split("\n").length}, column ${offset - before.lastIndexOf("\n")}`;
}

/** Whether whoever typed this probably meant it to be JSON. */
export function looksLikeJson(text: string): boolean {
  return /^\s*[{[]/.test(text);
}

/** A sentence that says where the first fault is, or undefined for valid JSON. */
export function jsonFault(text: string): string | undefined {
  if (isJson(text)) return undefined;
  const first = firstError(text);
  if (first === undefined) return "This is not valid JSON.";
  const fault = FAULTS[printParseErrorCode(first.error)] ?? "this value is malformed";
  return `This is not valid JSON: at ${positionText(text, first.offset)}, ${fault}.`;
}

function firstError(text: string): ParseError | undefined {
  const errors: ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: true });
  } catch (error) {
    // The parser is recursive, so very deep nesting overflows the stack.
    if (!(error instanceof RangeError)) throw error;
  }
  return errors[0];
}

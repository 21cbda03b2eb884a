/**
 * YAML wants each further line of a quoted or bracketed value to be indented past its key. kubectl
 * does not mind, and the parser has no option to read such a value, so the lines are named instead.
 */

import { CST, Lexer } from "yaml";
import { TextFault } from "./fault.ts";
import type { Source } from "./source.ts";

/** The lexer puts these between the pieces of the text. */
const MARKERS: readonly string[] = [CST.DOCUMENT, CST.SCALAR];
const LINES_NAMED_MAX = 8;

/** Where the value ends when it is read alone, with no key that it must be indented past. */
function endOf(text: string, opening: number): number | undefined {
  let end = opening;
  let depth = 0;
  for (const lexeme of new Lexer().lex(text.slice(opening))) {
    if (lexeme === CST.FLOW_END) return undefined;
    if (MARKERS.includes(lexeme)) continue;
    end += lexeme.length;
    if (lexeme === "{" || lexeme === "[") depth++;
    if (lexeme === "}" || lexeme === "]") depth--;
    if (depth > 0) continue;
    const isQuoted = lexeme.length > 1;
    return isQuoted && lexeme.at(-1) !== lexeme[0] ? undefined : end;
  }
  return undefined;
}

function listOf(lines: readonly number[]): string {
  if (lines.length === 1) return `line ${lines.join()}`;
  if (lines.length > LINES_NAMED_MAX) return `lines ${lines[0]} to ${lines.at(-1)}`;
  return `lines ${lines.slice(0, -1).join(", ")} and ${lines.at(-1)}`;
}

/** `spaces` is the least indentation that YAML allows. A value that never closes gives nothing. */
export function findShallowLines(
  source: Source,
  opening: number,
  spaces: number,
): TextFault | undefined {
  const end = endOf(source.text, opening);
  if (end === undefined) return undefined;
  const start = source.placeOf(opening).line;
  const { line: last, column } = source.placeOf(end);
  // A quote with more text behind it opens a later value, and does not close this one.
  if (!/^\s*(?:#|$)/.test(source.line(last).text.slice(column - 1))) return undefined;

  const indentOf = (line: number): number => source.line(line).text.search(/[^ ]/);
  const shallow = Array.from({ length: last - start }, (_, index) => start + 1 + index).filter(
    (line) => indentOf(line) !== -1 && indentOf(line) < spaces,
  );
  const [first] = shallow;
  if (first === undefined) return undefined;
  return new TextFault(
    source.line(first).offset + indentOf(first),
    `this line continues the value that opens with ${source.text.charAt(opening)} on line ${start}; ` +
      `indent ${listOf(shallow)} to column ${spaces + 1} or further`,
  );
}

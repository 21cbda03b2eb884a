/** Turns the parser's errors, which describe its own state, into the mistake that was made. */

import { type Document, isCollection, isScalar, visit, type YAMLError } from "yaml";
import { escapeInvisible } from "../diagnostics/wording.ts";
import { findShallowLines } from "./continuation.ts";
import { TextFault } from "./fault.ts";
import { findLookalike } from "./lookalike.ts";
import type { Source } from "./source.ts";

interface Failure {
  readonly source: Source;
  readonly document: Document.Parsed;
  readonly error: YAMLError;
  readonly offset: number;
  readonly line: number;
  /** Later than `line` when the parser read several lines as one key. */
  readonly lastLine: number;
}

/** A quoted or bracketed value whose end the parser did not find. */
interface OpenValue {
  readonly start: number;
  /** The indentation that its further lines need: one more than its key or its dash has. */
  readonly spaces: number;
}

const PARSER_MESSAGE_LENGTH_MAX = 120;
const BLANK_OR_COMMENT = /^\s*(?:#|$)/;

function indentOf(source: Source, line: number): number {
  return Math.max(0, source.line(line).text.search(/[^ ]/));
}

function atLine(source: Source, line: number, message: string): TextFault {
  return new TextFault(source.line(line).offset + indentOf(source, line), message);
}

/** Whether nothing but indentation and list dashes comes before the error on its line. */
function startsLine({ source, offset, line }: Failure): boolean {
  return /^[ -]*$/.test(source.text.slice(source.line(line).offset, offset));
}

function tab({ source, document, lastLine }: Failure): TextFault | undefined {
  const error = document.errors.find(({ code }) => code === "TAB_AS_INDENT");
  if (error === undefined || source.placeOf(error.pos[0]).line > lastLine + 1) return undefined;
  return new TextFault(error.pos[0], "this line is indented with a tab; YAML allows only spaces");
}

/** An unusual space in a line's indentation may only upset the parser many lines later. */
function lookalike({ source, document, line, lastLine }: Failure): TextFault | undefined {
  for (let above = source.placeOf(document.range[0]).line; above < line; above++) {
    const isSuspect = /^ *[^\S \t]/.test(source.line(above).text);
    const fault = isSuspect ? findLookalike(source, above) : undefined;
    if (fault !== undefined) return fault;
  }
  return findLookalike(source, line) ?? findLookalike(source, lastLine);
}

function foreignSyntax({ source, line }: Failure): TextFault | undefined {
  const start = source.line(line).text.trimStart();
  if (start.startsWith("```")) {
    return atLine(source, line, "this line is a Markdown code fence; delete it");
  }
  if (/^(?:<{7}|={7}|>{7})/.test(start)) {
    return atLine(source, line, "this line marks a merge conflict; resolve it");
  }
  return undefined;
}

/** To YAML, `{%` starts a mapping. */
function unquotedTemplate({ source, line }: Failure): TextFault | undefined {
  const { offset, text } = source.line(line);
  const bare = [...text.matchAll(/"(?:[^"\\]|\\.)*"?|'[^']*'?|\s#.*|\{%/g)].find(
    ([token]) => token === "{%",
  );
  const advice = 'put the whole value in quotes, as in "{% data.id %}"';
  return bare && new TextFault(offset + bare.index, `YAML cannot read this "{%"; ${advice}`);
}

/** The parser notices where it gives up, which may be the end of the file. */
function unclosed({ source, document, error }: Failure): TextFault | undefined {
  const [offset] = error.pos;
  if (!/^Missing closing|end with a [\]}]/.test(error.message)) return undefined;
  const open: OpenValue[] = [];
  visit(document, (_key, node, parents) => {
    if (!isScalar(node) && !isCollection(node)) return;
    const [start, end] = node.range ?? [0, 0];
    const opener = source.text.charAt(start);
    const isOpen = isScalar(node)
      ? `"'`.includes(opener) && end === offset
      : node.flow === true && start < offset && !/[\]}]/.test(source.text.charAt(end - 1));
    if (!isOpen) return;
    const block = parents.filter(isCollection).findLast(({ flow }) => !flow)?.range?.[0];
    open.push({ start, spaces: block === undefined ? 0 : source.placeOf(block).column });
  });
  const [outermost, innermost] = [open[0], open.at(-1)];
  if (outermost === undefined || innermost === undefined) return undefined;
  const opener = source.text.charAt(innermost.start);
  return (
    findShallowLines(source, outermost.start, outermost.spaces) ??
    new TextFault(innermost.start, `this ${opener} is not closed, or what it holds is misindented`)
  );
}

/** The first line of the block that `line` falls just short of. */
function blockStart(source: Source, line: number): number | undefined {
  const indent = indentOf(source, line);
  let start: number | undefined;
  for (let above = line - 1; above >= 1; above--) {
    if (BLANK_OR_COMMENT.test(source.line(above).text)) continue;
    if (indentOf(source, above) <= indent) break;
    if (start === undefined || indentOf(source, above) <= indentOf(source, start)) start = above;
  }
  return start;
}

/** Either of two lines that disagree may be the wrong one, so both are named. */
function misindented(source: Source, line: number, other: number | undefined): TextFault {
  const block = other === undefined ? "the rest of its block" : `line ${other}`;
  return atLine(source, line, `this line is misindented: it does not line up with ${block}`);
}

function indentation(failure: Failure): TextFault | undefined {
  const { source, error, line, lastLine } = failure;
  const isItem = source.line(line).text.trimStart().startsWith("- ");
  const isJoined = lastLine > line;
  if (!startsLine(failure)) {
    return isJoined ? misindented(source, lastLine, line) : undefined;
  }
  const isOutOfLine = /same column|without - indicator|block sequence may not|^Unexpected s/;
  if (isOutOfLine.test(error.message) || (isItem && error.code === "UNEXPECTED_TOKEN")) {
    return misindented(source, line, blockStart(source, line));
  }
  if (isJoined || error.message.includes("followed by map values")) {
    return new TextFault(failure.offset, 'expected "name: value", with a space after the colon');
  }
  return undefined;
}

function otherProblem({ code, message }: YAMLError): string {
  if (message.startsWith("Nested mappings")) {
    return 'this value holds ": "; quote it, or give each field its own line';
  }
  if (code === "TAG_RESOLVE_FAILED") {
    return 'this YAML tag cannot be read; quote a value that starts with "!"';
  }
  // After a colon the parser repeats the user's text, at any length.
  const [general = ""] = message.split(/: (?=\S)/);
  return `not valid YAML: ${escapeInvisible(general.slice(0, PARSER_MESSAGE_LENGTH_MAX))}`;
}

/** Errors of indentation can point at the blank lines and comments before the line at fault. */
function contentFrom(source: Source, offset: number): number {
  let { line } = source.placeOf(offset);
  const start = source.line(line).offset;
  if (source.text.slice(start, offset).trim() !== "") return offset;
  for (; source.line(line).offset < source.text.length; line++) {
    const { offset: lineOffset, text } = source.line(line);
    if (!BLANK_OR_COMMENT.test(text)) return lineOffset + indentOf(source, line);
  }
  return offset;
}

/** Explains the document's first error, if it has one. The rest are nearly always its echoes. */
export function findSyntaxFault(source: Source, document: Document.Parsed): TextFault | undefined {
  // The parser only warns of an unknown tag, and would read `!env HOST` as "HOST".
  const tags = document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED");
  const errors = [...document.errors, ...tags];
  const [error] = errors.toSorted((one, other) => one.pos[0] - other.pos[0]);
  if (error === undefined) return undefined;

  const offset = contentFrom(source, error.pos[0]);
  const { line } = source.placeOf(offset);
  const joined = errors.find(
    ({ code, pos }) => code === "MULTILINE_IMPLICIT_KEY" && pos[0] === offset,
  );
  const lastLine = joined === undefined ? line : source.placeOf(joined.pos[1]).line;
  const failure: Failure = { source, document, error, offset, line, lastLine };
  for (const explain of [tab, lookalike, foreignSyntax, unquotedTemplate, unclosed, indentation]) {
    const fault = explain(failure);
    if (fault !== undefined) return fault;
  }
  return new TextFault(offset, otherProblem(error));
}

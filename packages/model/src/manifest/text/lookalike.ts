import { quote } from "../diagnostics/wording.ts";
import { TextFault } from "./fault.ts";
import type { Source } from "./source.ts";

/** A longer line is a program's output, and those have no typographic characters. */
const LINE_LENGTH_MAX = 4096;
const QUOTED_OR_COMMENT = /"(?:[^"\\]|\\.)*"|'[^']*'|(?:^| )#.*/g;

const LOOKALIKES: readonly (readonly [pattern: RegExp, name: string, fix: string])[] = [
  [/[\u00a0\u2007\u202f]/, "a non-breaking space", "replace it with a plain space"],
  [/[\u2000-\u200a\u205f\u3000]/, "a typographic space", "replace it with a plain space"],
  [/(?<=^|[ -~])[\u200b-\u200f\u2060\ufeff]/, "an invisible character", "delete it"],
  [/(?<=^|[\s:,[{])[\u2018-\u201f]/, "a curly quote", "use straight quotes"],
  [/(?<=^ *)[\u2010-\u2015\u2212]/, "a typographic dash", 'replace it with "-"'],
  [/(?<=^\s*)\/[/*]/, "another language's comment", 'start it with "#"'],
];

/**
 * Finds a character that stands in for one of YAML's own, as pasting often leaves. These are legal
 * in text, so this is only for explaining a line that has already been refused.
 */
export function findLookalike(source: Source, lineNumber: number): TextFault | undefined {
  const { offset, text } = source.line(lineNumber);
  if (text.length > LINE_LENGTH_MAX) return undefined;
  const bare = text.replaceAll(QUOTED_OR_COMMENT, (match) => "x".repeat(match.length));
  for (const [pattern, name, fix] of LOOKALIKES) {
    const match = pattern.exec(bare);
    if (match === null) continue;
    return new TextFault(offset + match.index, `this line has ${name}, ${quote(match[0])}; ${fix}`);
  }
  return undefined;
}

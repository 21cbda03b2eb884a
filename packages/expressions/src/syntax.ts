/**
 * Checks expressions and templates without evaluating them. This file loads JSONata's parser, so
 * only code that validates manifests imports it.
 */

import jsonata from "jsonata";
import { nameProblem, type SyntaxProblem } from "./names/name-problem.ts";
import { type Part, splitTemplate, unwrapExpression } from "./templates/parts.ts";

export type { SyntaxProblem };
export { isTemplate, splitTemplate } from "./templates/parts.ts";
export { fitsDouble } from "./values/exact-json.ts";

const SOURCE_KIB = 16;
const MESSAGE_LENGTH = 200;

/** For a field such as `when`, which holds one expression. */
export function expressionProblem(written: string): SyntaxProblem | undefined {
  return problemOf(unwrapExpression(written), []);
}

/** `variables` are those that the field provides, such as `$response`. */
export function templateProblem(
  template: string,
  variables: readonly string[] = [],
): SyntaxProblem | undefined {
  for (const part of splitTemplate(template)) {
    const problem = problemOf(part, variables);
    if (problem) return problem;
  }
  return undefined;
}

function problemOf(
  { kind, text, offset }: Part,
  variables: readonly string[],
): SyntaxProblem | undefined {
  if (kind === "text") return undefined;
  if (kind === "unclosed") return { message: 'has a "{%" that no "%}" closes', offset };
  if (text.trim() === "") return { message: "has an empty expression", offset };
  if (Buffer.byteLength(text) > SOURCE_KIB * 1024) {
    return { message: `has an expression over the limit of ${SOURCE_KIB} KiB`, offset };
  }
  try {
    const problem = nameProblem(jsonata(text).ast(), variables);
    return problem && { ...problem, offset: offset + problem.offset };
  } catch (error) {
    const { message, position = 0, token } = error as Partial<jsonata.JsonataError>;
    const cause = error instanceof RangeError ? "it is nested too deeply" : String(message);
    // JSONata gives the position at which the offending token ends.
    const start = typeof token === "string" && text.slice(0, position).endsWith(token);
    const at = start ? position - token.length : Math.max(position - 1, 0);
    return {
      message: `is not valid JSONata: ${adviceOn(text, at) ?? cause.slice(0, MESSAGE_LENGTH)}`,
      offset: offset + at,
    };
  }
}

/** Spellings from other languages, for which JSONata's own message would not help. */
const FOREIGN_SPELLINGS: readonly (readonly [pattern: RegExp, advice: string])[] = [
  [/==/, 'write "=" for "=="'],
  [/&&/, 'write "and" for "&&"'],
  [/\|\|/, 'write "or" for "||"'],
];

function adviceOn(source: string, at: number): string | undefined {
  if (source.trimStart().startsWith("#")) return 'write a comment as /* … */, and not after "#"';
  const near = source.slice(Math.max(at - 2, 0), at + 3);
  return FOREIGN_SPELLINGS.find(([pattern]) => pattern.test(near))?.[1];
}

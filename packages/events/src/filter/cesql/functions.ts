import type { Evaluation, Expression, Value } from "./evaluation.ts";
import { BUILT_LENGTH_MAX } from "./limits.ts";

type Body = (evaluation: Evaluation, ...values: Value[]) => Value;

export interface BuiltIn {
  readonly argumentsMin: number;
  readonly argumentsMax: number;
  /** The function's result when an argument fails. */
  readonly zero: Value;
  readonly body: Body;
}

const INTEGER_MAX = 2 ** 31 - 1;
const WHITE_SPACE = /\p{White_Space}/u;

export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map([
  ["ABS", builtIn([1, 1], 0, abs)],
  ["BOOL", builtIn([1, 1], false, (evaluation, value) => evaluation.boolean(value))],
  ["CONCAT", builtIn([0, Infinity], "", (evaluation, ...parts) => join(evaluation, "", ...parts))],
  ["CONCAT_WS", builtIn([1, Infinity], "", join)],
  ["INT", builtIn([1, 1], 0, (evaluation, value) => evaluation.integer(value))],
  ["LEFT", builtIn([2, 2], "", left)],
  ["LENGTH", builtIn([1, 1], 0, (_, value) => characterCount(String(value)))],
  ["LOWER", builtIn([1, 1], "", (_, value) => String(value).toLowerCase())],
  ["RIGHT", builtIn([2, 2], "", right)],
  ["STRING", builtIn([1, 1], "", (_, value) => String(value))],
  ["SUBSTRING", builtIn([2, 3], "", substring)],
  ["TRIM", builtIn([1, 1], "", (_, value) => trim(String(value)))],
  ["UPPER", builtIn([1, 1], "", (_, value) => String(value).toUpperCase())],
]);

export const missingFunction: Expression = (evaluation) =>
  evaluation.fail("missingFunction", false);

export function call({ zero, body }: BuiltIn, operands: readonly Expression[]): Expression {
  return (evaluation) => {
    const values: Value[] = [];
    for (const operand of operands) {
      values.push(operand(evaluation));
      if (evaluation.hasFailed()) return zero;
    }
    const result = body(evaluation, ...values);
    if (typeof result !== "string") return result;
    if (!hasRoom(evaluation, result.length)) return evaluation.fail("functionEvaluation", "");
    evaluation.builtLength += result.length;
    return result;
  };
}

function builtIn([argumentsMin, argumentsMax]: [number, number], zero: Value, body: Body): BuiltIn {
  return { argumentsMin, argumentsMax, zero, body };
}

function hasRoom(evaluation: Evaluation, length: number): boolean {
  return evaluation.builtLength + length <= BUILT_LENGTH_MAX;
}

function abs(evaluation: Evaluation, value: Value): number {
  const result = Math.abs(evaluation.integer(value));
  return result > INTEGER_MAX ? evaluation.fail("math", INTEGER_MAX) : result;
}

/**
 * Checks the length before it joins, since only this result can be many times longer than an
 * attribute.
 */
function join(evaluation: Evaluation, delimiter: Value, ...values: Value[]): string {
  const separator = String(delimiter);
  const parts = values.map(String);
  const length = parts.reduce((sum, part) => sum + part.length + separator.length, 0);
  if (!hasRoom(evaluation, length - separator.length)) {
    return evaluation.fail("functionEvaluation", "");
  }
  return parts.join(separator);
}

function left(evaluation: Evaluation, value: Value, length: Value): string {
  const text = String(value);
  const count = evaluation.integer(length);
  return count < 0 ? evaluation.fail("functionEvaluation", text) : characters(text, 0, count);
}

function right(evaluation: Evaluation, value: Value, length: Value): string {
  const text = String(value);
  const count = evaluation.integer(length);
  if (count < 0) return evaluation.fail("functionEvaluation", text);
  return characters(text, Math.max(characterCount(text) - count, 0), count);
}

function substring(
  evaluation: Evaluation,
  value: Value,
  position: Value,
  length: Value = INTEGER_MAX,
): string {
  const text = String(value);
  const start = evaluation.integer(position);
  const count = evaluation.integer(length);
  const total = characterCount(text);
  if (Math.abs(start) > total || count < 0) return evaluation.fail("functionEvaluation", "");
  if (start === 0) return "";
  return characters(text, start > 0 ? start - 1 : total + start, count);
}

/** JavaScript's own trim differs from Unicode's white space, in U+0085 and U+FEFF. */
function trim(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && WHITE_SPACE.test(text.charAt(start))) start++;
  while (start < end && WHITE_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

function characterCount(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at = afterCharacter(text, at)) count++;
  return count;
}

function characters(text: string, skipped: number, count: number): string {
  const start = afterCharacters(text, 0, skipped);
  return text.slice(start, afterCharacters(text, start, count));
}

function afterCharacters(text: string, start: number, count: number): number {
  let at = start;
  for (let passed = 0; passed < count && at < text.length; passed++) at = afterCharacter(text, at);
  return at;
}

/** A character is a code point, which may take two UTF-16 units. */
function afterCharacter(text: string, at: number): number {
  return at + ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);
}

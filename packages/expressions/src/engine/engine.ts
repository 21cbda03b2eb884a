/** Evaluates JSONata. Nothing here bounds time or memory, so it runs only in the engine's process. */

import jsonata from "jsonata";
import {
  fitsDouble,
  isUnsafe,
  LongNumber,
  parseExact,
  stringifyExact,
  unsafeNumberError,
} from "../values/exact-json.ts";
import { parseInput } from "../values/input.ts";
import { registerExactFunctions } from "./exact-functions.ts";
import { explainMissingPath } from "./missing-path.ts";
import type { Answer, Job } from "./protocol.ts";

const MOST_COMPILED = 1_000;
const STRING_TOO_LONG = "it makes a string that is too long to hold in memory";
const TOO_LARGE = "its value is larger than an event may be (--max-event-bytes)";
/** JSONata calls what is bound to this after it has evaluated each node of an expression. */
const AFTER_EACH_NODE = Symbol.for("jsonata.__evaluate_exit");
const LAST_NUMBER = /\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

const compiled = new Map<string, jsonata.Expression>();
/** Within a job, equal long numbers are one object, because JSONata's `in` compares by identity. */
const longNumbers = new Map<string, LongNumber>();

/** `onStart` is told the index of each expression as it starts. Jobs must not overlap. */
export async function runJob(job: Job, onStart: (index: number) => void): Promise<Answer> {
  const { sources, scope, maxBytes } = job;
  const values: (string | undefined)[] = [];
  let hints: Record<number, string> | undefined;
  let bytes = 0;
  try {
    const root = parseInput(scope.root, longNumber);
    const variables = Object.fromEntries(
      Object.entries(scope.variables ?? {}).map(([name, input]) => [
        name,
        parseInput(input, longNumber),
      ]),
    );
    for (const source of sources) {
      onStart(values.length);
      const expression = compile(source);
      const json = stringifyExact(await expression.evaluate(root, variables));
      const hint = json === undefined ? explainMissingPath(expression, root, variables) : undefined;
      if (hint !== undefined) hints = { ...hints, [values.length]: hint };
      bytes += Buffer.byteLength(json ?? "");
      if (bytes > maxBytes) throw new RangeError(TOO_LARGE);
      values.push(json);
    }
    return { kind: "values", values, hints };
  } catch (error) {
    return { kind: "failed", index: values.length, cause: causeOf(error) };
  } finally {
    longNumbers.clear();
  }
}

function longNumber(digits: string): LongNumber {
  const known = longNumbers.get(digits) ?? new LongNumber(digits);
  longNumbers.set(digits, known);
  return known;
}

function compile(source: string): jsonata.Expression {
  const known = compiled.get(source);
  if (known) return known;

  const expression = jsonata(source);
  keepLongLiterals(expression.ast(), source, new Set());
  expression.assign(AFTER_EACH_NODE as unknown as string, refuseRounded);
  registerExactFunctions(expression);
  // JSONata's own `$clone`, which its `|…|…|` operator uses, rounds every number to 15 digits.
  expression.registerFunction("clone", (value: unknown) => {
    const json = stringifyExact(value);
    return json === undefined ? undefined : parseExact(json, longNumber);
  });
  if (compiled.size >= MOST_COMPILED) compiled.clear();
  compiled.set(source, expression);
  return expression;
}

/** Inputs hold no unsafe double, so one that turns up is the rounded result of a calculation. */
function refuseRounded(_node: unknown, _input: unknown, _frame: unknown, result: unknown): void {
  if (isUnsafe(result)) throw unsafeNumberError();
}

/** JSONata's parser has rounded the long numbers in the source. This gives them their digits back. */
function keepLongLiterals(node: unknown, source: string, seen: Set<unknown>): void {
  if (typeof node !== "object" || node === null || seen.has(node)) return;
  seen.add(node);
  const { type, value, position } = node as jsonata.ExprNode;
  if (type !== "number") {
    for (const child of Object.values(node)) keepLongLiterals(child, source, seen);
    return;
  }
  // A node's position is where its token ends.
  const token = LAST_NUMBER.exec(source.slice(0, position))?.[0];
  if (token === undefined || fitsDouble(token)) return;
  const digits = value < 0 ? `-${token}` : token;
  Object.defineProperties(node, {
    type: { value: "value" },
    value: { get: () => longNumber(digits) },
  });
}

/** JSONata throws plain objects, with the offending operand in `value`. */
function causeOf(error: unknown): string {
  const { message = "it failed", value } = error as { message?: string; value?: unknown };
  if (error instanceof RangeError && message === "Invalid string length") return STRING_TOO_LONG;
  const long = [value].flat().find((each) => each instanceof LongNumber);
  if (long === undefined) return message;
  return `${long.digits} has too many digits to calculate with; it can be copied, or tested with =`;
}

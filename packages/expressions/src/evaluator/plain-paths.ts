/*
 * Most expressions are plain paths, such as `data.order.id`. Following one takes time in proportion
 * to the event, so it is safe in the serving process, and spares the trip to the engine. Whatever is
 * not plain is left to the engine. A property test checks that the two agree.
 */

import type { Value } from "../templates/program.ts";
import { stringifyExact } from "../values/exact-json.ts";
import { followPath } from "../values/follow-path.ts";
import { type Input, parseInput, type Scope } from "../values/input.ts";

const PLAIN_PATH = /^[ \t\r\n]*(\$?[a-z_]\w*(?:\.[a-z_]\w*)*)[ \t\r\n]*$/i;
const KEYWORDS = new Set(["true", "false", "null", "and", "or", "in", "function"]);

/** All of a Broker's Triggers read the same input, and parsing it for each would block the process. */
const parsedInputs = new WeakMap<Input, unknown>();

/** The names along the path, or undefined if the expression is more than a path. */
export function stepsOf(source: string): readonly string[] | undefined {
  const steps = PLAIN_PATH.exec(source)?.[1]?.split(".");
  return steps?.some((step) => KEYWORDS.has(step)) ? undefined : steps;
}

/** Undefined if the engine must decide. That includes every failure, which the engine words. */
export function readPath(
  { root, variables = {} }: Scope,
  steps: readonly string[],
): Value | undefined {
  const [first = ""] = steps;
  const isVariable = first.startsWith("$");
  const name = first.slice(1);
  if (isVariable && !Object.hasOwn(variables, name)) return undefined;
  try {
    const start = parseOnce((isVariable && variables[name]) || root);
    const end = start === undefined ? undefined : followPath(start, steps);
    if (end?.kind === "found") return { json: stringifyExact(end.value) };
    return end && { json: undefined, hint: end.hint };
  } catch {
    return undefined;
  }
}

/** An input that cannot be parsed throws the first time, and gives undefined after that. */
function parseOnce(input: Input): unknown {
  if (!parsedInputs.has(input)) {
    parsedInputs.set(input, undefined);
    parsedInputs.set(input, parseInput(input));
  }
  return parsedInputs.get(input);
}

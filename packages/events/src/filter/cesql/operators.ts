import type { Evaluation, Expression, Value } from "./evaluation.ts";
import { compileLike } from "./like.ts";

/** An operator together with what stands to its right. */
export type Step = (left: Value, evaluation: Evaluation) => Value;

type Operator = (right: Expression) => Step;

/** Binary operators that bind equally tightly. */
export interface Level {
  readonly operators: ReadonlyMap<string, Operator>;
  /** The result of these operators when an operand fails. */
  readonly zero: Value;
}

const and: Operator = (right) => (left, evaluation) =>
  evaluation.boolean(left) && isTrue(right, evaluation);

const or: Operator = (right) => (left, evaluation) =>
  evaluation.boolean(left) || (!evaluation.hasFailed() && isTrue(right, evaluation));

const xor = eager(false, (x, y, evaluation) => evaluation.boolean(x) !== evaluation.boolean(y));
const equal = eager(false, (x, y, evaluation) => evaluation.equals(x, y));
const unequal = eager(false, (x, y, evaluation) => !evaluation.equals(x, y));

export const LOGIC = level(false, { AND: and, OR: or, XOR: xor });

/** From the loosest to the tightest. */
export const LEVELS: readonly Level[] = [
  LOGIC,
  level(false, {
    "=": equal,
    "!=": unequal,
    "<>": unequal,
    "<": ordering((x, y) => x < y),
    "<=": ordering((x, y) => x <= y),
    ">": ordering((x, y) => x > y),
    ">=": ordering((x, y) => x >= y),
  }),
  level(0, { "+": arithmetic((x, y) => x + y), "-": arithmetic((x, y) => x - y) }),
  level(0, {
    "*": arithmetic(Math.imul),
    "/": arithmetic((x, y) => x / y),
    "%": arithmetic((x, y) => x % y),
  }),
];

/** Evaluates a chain of operators in a loop, so that a long chain cannot overflow the stack. */
export function chain(first: Expression, steps: readonly Step[], zero: Value): Expression {
  if (steps.length === 0) return first;
  return (evaluation) => {
    let value = first(evaluation);
    for (const step of steps) {
      if (evaluation.hasFailed()) return zero;
      value = step(value, evaluation);
    }
    return value;
  };
}

export function attribute(name: string): Expression {
  return (evaluation) =>
    evaluation.attributes.get(name) ?? evaluation.fail("missingAttribute", false);
}

export function exists(name: string): Expression {
  return (evaluation) => evaluation.attributes.has(name);
}

export const negate: Step = (value, evaluation) => -evaluation.integer(value) | 0;

/** CESQL's conformance kit requires NOT to refuse an integer, although other operators cast one. */
export const not: Step = (value, evaluation) =>
  typeof value === "number" ? evaluation.fail("cast", true) : !evaluation.boolean(value);

export function like(pattern: string, isNegated: boolean): Step {
  const matches = compileLike(pattern);
  return (left) => matches(String(left)) !== isNegated;
}

export function among(members: readonly Expression[], isNegated: boolean): Step {
  return (left, evaluation) => {
    for (const member of members) {
      const isEqual = evaluation.equals(member(evaluation), left);
      if (evaluation.hasFailed()) return false;
      if (isEqual) return !isNegated;
    }
    return isNegated;
  };
}

function level(zero: Value, operators: Readonly<Record<string, Operator>>): Level {
  return { zero, operators: new Map(Object.entries(operators)) };
}

function isTrue(expression: Expression, evaluation: Evaluation): boolean {
  const value = expression(evaluation);
  return !evaluation.hasFailed() && evaluation.boolean(value);
}

/** An operator that always evaluates both of its operands. */
function eager(
  zero: Value,
  apply: (left: Value, right: Value, evaluation: Evaluation) => Value,
): Operator {
  return (right) => (left, evaluation) => {
    const value = right(evaluation);
    return evaluation.hasFailed() ? zero : apply(left, value, evaluation);
  };
}

function ordering(holds: (x: number, y: number) => boolean): Operator {
  return eager(false, (x, y, evaluation) => holds(evaluation.integer(x), evaluation.integer(y)));
}

/** Rounds towards zero and wraps to 32 bits. Only a zero divisor gives a result that is not finite. */
function arithmetic(apply: (x: number, y: number) => number): Operator {
  return eager(0, (x, y, evaluation) => {
    const result = apply(evaluation.integer(x), evaluation.integer(y));
    return Number.isFinite(result) ? result | 0 : evaluation.fail("math", 0);
  });
}

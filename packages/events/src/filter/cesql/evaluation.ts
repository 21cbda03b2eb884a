import type { AttributeValue, CloudEvent } from "../../event/event.ts";

/** A number is always an integer of 32 bits. */
export type Value = AttributeValue;

export type EvaluationError =
  "cast" | "functionEvaluation" | "math" | "missingAttribute" | "missingFunction";

export type Expression = (evaluation: Evaluation) => Value;

const INTEGER = /^[+-]?\d+$/;

/**
 * The evaluation of one expression on one event. Errors are common, so they are recorded here
 * rather than thrown.
 */
export class Evaluation {
  readonly attributes: CloudEvent["attributes"];
  error: EvaluationError | undefined;
  builtLength = 0;

  constructor(attributes: CloudEvent["attributes"]) {
    this.attributes = attributes;
  }

  hasFailed(): boolean {
    return this.error !== undefined;
  }

  /** Records an error. CESQL also defines a result for every failure, which this returns. */
  fail<T extends Value>(error: EvaluationError, value: T): T {
    this.error ??= error;
    return value;
  }

  integer(value: Value): number {
    if (typeof value !== "string") return Number(value);
    return parseInteger(value) ?? this.fail("cast", 0);
  }

  boolean(value: Value): boolean {
    if (typeof value !== "string") return Boolean(value);
    const word = value.toLowerCase();
    return word === "true" || (word !== "false" && this.fail("cast", false));
  }

  /** Compares in the type of `model`. */
  equals(value: Value, model: Value): boolean {
    if (typeof model === "string") return String(value) === model;
    return (typeof model === "number" ? this.integer(value) : this.boolean(value)) === model;
  }
}

export function parseInteger(text: string): number | undefined {
  if (!INTEGER.test(text)) return undefined;
  const number = Number(text);
  const integer = number | 0;
  return integer === number ? integer : undefined;
}

import type { AttributeValue, CloudEvent } from "../../event/event.ts";

/** A number is always an integer of 32 bits. */
export type Value = AttributeValue;

export type EvaluationError =
  "cast" | "functionEvaluation" | "math" | "missingAttribute" | "missingFunction";

export type Expression = (evaluation: Evaluation) => Value;

const INTEGER = /^[+-]?\d+$/;

/** One expression's run on one event. Errors are common, and so are noted here, not thrown. */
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

  /** The language gives every failure a value too, which this passes through. */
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

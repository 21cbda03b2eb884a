import { type FieldTest, isField } from "@millrace/events";
import { DEFAULT_TIMEOUT_MS } from "@millrace/operations";
import type { StepOptions, WaitOptions, Where } from "../client-types.ts";
import { ArgumentError } from "../errors.ts";

/**
 * Refuses unknown options. Plain JavaScript has no compiler to catch a misspelt one, and ignoring
 * `dryRun` or a filter would do harm.
 */
export function checkKeys<Options extends object>(
  options: Options,
  known: readonly (keyof Options & string)[],
): void {
  const expected = known.join(", ");
  if (typeof options !== "object" || options === null) {
    throw new ArgumentError(`expected an object with ${expected}, not ${String(options)}`);
  }
  const unknown = Object.keys(options).find((key) => !known.some((each) => each === key));
  if (unknown) throw new ArgumentError(`"${unknown}" is not an option here; there are ${expected}`);
  refuseNulls(options);
}

/** A null usually comes from a look-up that failed. Treating it as unset would widen a purge. */
export function refuseNulls(options: object): void {
  // In `data` it is JSON's null.
  const [key] =
    Object.entries(options).find(([key, value]) => value === null && key !== "data") ?? [];
  if (key) throw new ArgumentError(`${key} cannot be null; give it a value, or leave it out`);
}

/** Reads an option with the reader of its flag. */
export function readOption(name: string, text: string, read: (text: string) => string): string {
  try {
    return read(text);
  } catch (error) {
    throw new ArgumentError(`${name} is not valid. ${(error as Error).message}`);
  }
}

export function timeoutOf({ timeoutMs }: WaitOptions, defaultMs = DEFAULT_TIMEOUT_MS): number {
  if (timeoutMs === undefined) return defaultMs;
  if (typeof timeoutMs === "number" && timeoutMs >= 0) return timeoutMs;
  throw new ArgumentError(`timeoutMs must be a number of milliseconds, not ${String(timeoutMs)}`);
}

export function stepOf({ step }: StepOptions): string | undefined {
  return step?.toString();
}

export function testsOf(where: Where = {}): FieldTest[] {
  return Object.entries(where).map(([field, value]) => {
    if (!isField(field)) {
      throw new ArgumentError(`in where, "${field}" is neither an attribute nor data.PATH`);
    }
    if (!["string", "number", "bigint", "boolean"].includes(typeof value)) {
      throw new ArgumentError(`in where, "${field}" must be a string, a number or a boolean`);
    }
    return { field, value: String(value) };
  });
}

import { isDate } from "node:util/types";
import type { EventSelection, OnProgress } from "@millrace/api";
import { type FieldTest, isField } from "@millrace/events";
import { DEFAULT_TIMEOUT_MS } from "@millrace/operations";
import type { Period, ProgressOptions, StepOptions, WaitOptions, Where } from "../client-types.ts";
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

export function limitOf({ limit }: { readonly limit?: number | undefined }): number | undefined {
  if (limit === undefined || limit === Number.POSITIVE_INFINITY) return limit;
  if (Number.isInteger(limit) && limit > 0) return limit;
  throw new ArgumentError(`limit must be a whole number above 0, or Infinity, not ${limit}`);
}

export function timeOf(name: string, date: Date | undefined): string | undefined {
  if (date === undefined) return undefined;
  if (isDate(date) && Number.isFinite(date.getTime())) return date.toISOString();
  throw new ArgumentError(`${name} must be a valid Date`);
}

export function periodOf(period: Period): Pick<EventSelection, "since" | "until"> {
  const [since, until] = [timeOf("since", period.since), timeOf("until", period.until)];
  if (since === undefined || until === undefined || since <= until) return { since, until };
  throw new ArgumentError("since must be earlier than until");
}

export function runOf({ run }: { readonly run?: string | undefined }): string | undefined {
  if (run === undefined || (typeof run === "string" && run !== "")) return run;
  throw new ArgumentError("run must be the id of a run, as a string");
}

/** A value such as "true" must not be taken for false, which would skip a check or a dry run. */
export function switchOf(name: string, value: boolean | undefined): boolean {
  if (value === undefined || typeof value === "boolean") return value === true;
  throw new ArgumentError(`${name} must be true or false`);
}

export function dryRunOf({ dryRun }: { readonly dryRun?: boolean | undefined }): boolean {
  return switchOf("dryRun", dryRun);
}

export function progressOf({ onProgress }: ProgressOptions): OnProgress | undefined {
  if (onProgress === undefined) return undefined;
  if (typeof onProgress === "function") return ({ done, total }) => onProgress({ done, total });
  throw new ArgumentError("onProgress must be a function");
}

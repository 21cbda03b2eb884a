/**
 * Knative's cron syntax, rewritten for croner as plain lists of numbers. croner reads some of that
 * syntax otherwise, and has extensions (`L`, `W`, `#`, `+`, years, dates) that Knative refuses.
 */

import { anyOf, quote } from "../manifest/diagnostics/wording.ts";

/** Its message completes a sentence about the schedule. */
export class PatternError extends Error {}

interface Field {
  readonly noun: string;
  readonly min: number;
  readonly max: number;
  /** For the values from `min` on. */
  readonly names?: readonly string[];
}

const FIELDS: readonly Field[] = [
  { noun: "second", min: 0, max: 59 },
  { noun: "minute", min: 0, max: 59 },
  { noun: "hour", min: 0, max: 23 },
  { noun: "day of the month", min: 1, max: 31 },
  {
    noun: "month",
    min: 1,
    max: 12,
    names: "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" "),
  },
  { noun: "day of the week", min: 0, max: 6, names: "SUN MON TUE WED THU FRI SAT".split(" ") },
];

const DESCRIPTORS = new Map([
  ["@hourly", "0 0 * * * *"],
  ["@daily", "0 0 0 * * *"],
  ["@midnight", "0 0 0 * * *"],
  ["@weekly", "0 0 0 * * 0"],
  ["@monthly", "0 0 0 1 * *"],
  ["@yearly", "0 0 0 1 1 *"],
  ["@annually", "0 0 0 1 1 *"],
]);

const ITEM = /^(?:[*?]|(?<first>\w+)(?:-(?<last>\w+))?)(?:\/(?<step>\d+))?$/;

/** Six fields, each `*` or a list of numbers. */
export function patternOf(text: string): string {
  if (text.startsWith("@")) return descriptor(text);
  const words: string[] = text.match(/\S+/g) ?? [];
  if (words.length === FIELDS.length - 1) words.unshift("0");
  if (words.length !== FIELDS.length) {
    throw new PatternError(
      "must have 5 fields (minute, hour, day of the month, month, day of the week), " +
        `or 6 with seconds first, not ${words.length}`,
    );
  }
  return FIELDS.map((field, index) => listOf(words[index] ?? "", field)).join(" ");
}

function descriptor(text: string): string {
  const pattern = DESCRIPTORS.get(text);
  if (pattern !== undefined) return pattern;
  if (text.startsWith("@every")) {
    throw new PatternError('cannot use @every; write a step, such as "*/5 * * * *"');
  }
  throw new PatternError(`must be fields or ${anyOf([...DESCRIPTORS.keys()])}, not ${quote(text)}`);
}

/** A star stays one: either of the two days is enough only if neither field has a star. */
function listOf(word: string, field: Field): string {
  const items = word.split(",");
  const values = new Set(items.flatMap((item) => valuesOf(item, field)));
  return items.some((item) => /^[*?](?:\/0*1)?$/.test(item)) ? "*" : [...values].join(",");
}

function valuesOf(item: string, field: Field): number[] {
  const refusal = (why: string): PatternError =>
    new PatternError(`has ${quote(item)} for the ${field.noun}; ${why}`);
  const parts = ITEM.exec(item)?.groups;
  if (parts === undefined) throw refusal("expected a value, a range or *, with an optional /STEP");

  const { first, last, step } = parts;
  const from = first === undefined ? field.min : numberOf(first, field);
  // "5/15" goes on to the field's end.
  const end = first === undefined || step !== undefined ? field.max : from;
  const to = last === undefined ? end : numberOf(last, field);
  if (from === undefined || to === undefined) throw refusal(`expected ${rangeOf(field)}`);
  if (from > to) throw refusal("a range must not run backwards");
  const stride = Number(step ?? 1);
  if (stride === 0) throw refusal("a step must be at least 1");

  const values: number[] = [];
  for (let value = from; value <= to; value += stride) values.push(value);
  return values;
}

function numberOf(word: string, { min, max, names = [] }: Field): number | undefined {
  const value = /^\d+$/.test(word) ? Number(word) : min + names.indexOf(word.toUpperCase());
  return value >= min && value <= max ? value : undefined;
}

function rangeOf({ min, max, names }: Field): string {
  return `${min} to ${max}${names ? `, or ${names[0]} to ${names.at(-1)}` : ""}`;
}

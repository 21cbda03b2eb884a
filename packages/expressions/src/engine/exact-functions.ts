/*
 * Replaces those of JSONata's functions that pass through a number too large for a double on their
 * way to one that fits. A check of their result cannot see that it was rounded.
 */

import jsonata from "jsonata";
import { isUnsafe, unsafeNumberError } from "../values/exact-json.ts";

type FormatNumber = (
  value: number | undefined,
  picture: string,
  options: Readonly<Record<string, string>> | undefined,
) => string | undefined;

/** A decimal of up to this many digits survives a double, wherever its point is. */
const SURE_DIGITS = 15;

const builtInFormat: { readonly implementation: FormatNumber } =
  await jsonata("$formatNumber").evaluate(undefined);

/** The signatures are JSONata's own. */
export function registerExactFunctions(expression: jsonata.Expression): void {
  expression.registerFunction("sum", sum, "<a<n>:n>");
  expression.registerFunction("average", average, "<a<n>:n>");
  expression.registerFunction("round", round, "<n-n?:n>");
  expression.registerFunction("formatNumber", formatNumber, "<n-so?:s>");
}

function sum(numbers: readonly number[] | undefined): number | undefined {
  return numbers?.reduce((total, number) => {
    if (isUnsafe(total + number)) throw unsafeNumberError();
    return total + number;
  }, 0);
}

function average(numbers: readonly number[] | undefined): number | undefined {
  return numbers?.length ? (sum(numbers) ?? 0) / numbers.length : undefined;
}

/** Rounds half to even, as JSONata does, but works on the decimal digits. */
function round(value: number | undefined, precision: number | undefined): number | undefined {
  if (value === undefined) return undefined;
  const places = precision ?? 0;
  if (!Number.isInteger(places)) throw new RangeError("$round needs a whole number of places");
  const { digits, exponent } = decimalOf(value);
  const droppedDigits = digits.length - 1 - exponent - places;
  if (droppedDigits <= 0) return value;
  if (droppedDigits > digits.length) return 0;

  const unit = 10n ** BigInt(droppedDigits);
  const kept = BigInt(digits) / unit;
  const twiceRest = 2n * (BigInt(digits) % unit);
  const isRoundedUp = twiceRest > unit || (twiceRest === unit && kept % 2n === 1n);
  const rounded = isRoundedUp ? kept + 1n : kept;
  return Number(`${value < 0 ? -rounded : rounded}e${-places}`);
}

/** JSONata rounds the value by moving its point past the picture's decimal places, and back. */
const formatNumber: FormatNumber = (value, picture, options) => {
  if (value !== undefined && decimalOf(value).digits.length > SURE_DIGITS) {
    const [, fraction = ""] = picture.split(options?.["decimal-separator"] ?? ".");
    const places = /^[\d#]*/.exec(fraction)?.[0].length ?? 0;
    const scale = /[%‰]/.test(picture) ? 1_000 : 1;
    if (isUnsafe(value * scale * 10 ** places)) throw unsafeNumberError();
  }
  return builtInFormat.implementation(value, picture, options);
};

/** The shortest digits that stand for a double, and the power of ten of the first. */
function decimalOf(value: number): { readonly digits: string; readonly exponent: number } {
  const [mantissa = "", exponent] = Math.abs(value).toExponential().split("e");
  return { digits: mantissa.replace(".", ""), exponent: Number(exponent) };
}

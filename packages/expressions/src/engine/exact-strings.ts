import { isUnsafe, restoreLongNumbers, unsafeNumberError } from "../values/exact-json.ts";

type Replacer = (this: unknown, key: string, value: unknown) => unknown;

/**
 * JSONata makes text of a value with `JSON.stringify`, in `$string` and for `&`, and has no hook
 * there. Nothing else runs in the engine's process, so that function is wrapped.
 */
export function keepDigitsInStrings(): void {
  const { stringify } = JSON;
  JSON.stringify = ((value: unknown, replacer?: Replacer, space?: number): string | undefined => {
    const exact = typeof replacer === "function" ? keepingNumbers(replacer) : replacer;
    const json: string | undefined = stringify(value, exact, space);
    return json && restoreLongNumbers(json);
  }) as typeof stringify;
}

/** JSONata's replacer rounds every decimal to 15 digits, so it is not shown the numbers. */
function keepingNumbers(replacer: Replacer): Replacer {
  return function (key, value) {
    if (isUnsafe(value)) throw unsafeNumberError();
    return typeof value === "number" ? value : replacer.call(this, key, value);
  };
}

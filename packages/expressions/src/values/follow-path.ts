import { LongNumber } from "./exact-json.ts";

const LISTED_FIELDS = 12;
const VARIABLES = ["item", "index", "result", "response"];

type PathEnd =
  | { readonly kind: "found"; readonly value: unknown }
  | { readonly kind: "missing"; readonly hint: string };

/**
 * Follows a path of names from `start`, which is the variable's value if the path begins with one.
 * Undefined if only the engine can tell where the path leads.
 */
export function followPath(start: unknown, steps: readonly string[]): PathEnd | undefined {
  let value = start;
  for (let index = steps[0]?.startsWith("$") ? 1 : 0; index < steps.length; index++) {
    // JSONata maps a path over a list, and takes an object with one of its own flags for a function.
    if (Array.isArray(value)) return undefined;
    const fields = typeof value === "object" && value !== null ? value : {};
    if ("_jsonata_function" in fields || "_jsonata_lambda" in fields) return undefined;

    const step = steps[index] ?? "";
    if (!Object.hasOwn(fields, step)) {
      return { kind: "missing", hint: explainMissing(steps.slice(0, index), step, value) };
    }
    value = (fields as Record<string, unknown>)[step];
  }
  return { kind: "found", value };
}

/** A misspelt path is the commonest mistake, so this says what is there. */
function explainMissing(found: readonly string[], missing: string, value: unknown): string {
  const holder = found.length === 0 ? "the event" : found.join(".");
  const isObject = typeof value === "object" && value !== null && !(value instanceof LongNumber);
  const names = isObject ? Object.keys(value) : [];
  if (names.length === 0) return `${holder} is ${sortOf(value)}, so it has no "${missing}"`;
  const meant = found.length === 0 ? meantBy(missing, value as object) : undefined;
  if (meant) return `${holder} has no "${missing}"; did you mean ${meant}?`;
  const listed = names.slice(0, LISTED_FIELDS).join(", ");
  return `${holder} has no "${missing}", only ${listed}${names.length > LISTED_FIELDS ? ", …" : ""}`;
}

function meantBy(missing: string, event: object): string | undefined {
  // Data that is binary has a getter that throws, and no value.
  const data: unknown = Object.getOwnPropertyDescriptor(event, "data")?.value;
  if (typeof data === "object" && data && Object.hasOwn(data, missing)) return `data.${missing}`;
  return VARIABLES.includes(missing) ? `$${missing}` : undefined;
}

function sortOf(fieldless: unknown): string {
  if (fieldless === null) return "null";
  if (fieldless instanceof LongNumber) return "a number";
  return typeof fieldless === "object" ? "an empty object" : `a ${typeof fieldless}`;
}

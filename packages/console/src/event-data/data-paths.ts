import { readEvent } from "./event-json.ts";

const DEEPEST = 3;
/** A key with any other character could not be told from the syntax of a path. */
const PLAIN_KEY = /^[\w-]{1,64}$/;

/** The paths of the strings and numbers in an event's data, such as `data.order.id`. */
export function dataPaths(eventJson: string): string[] {
  const { data } = readEvent(eventJson);
  if (!data?.isJson) return [];
  try {
    // Only the keys are used, so it does not matter that this rounds numbers.
    return pathsIn(JSON.parse(new TextDecoder().decode(data.bytes)), "data", 0);
  } catch {
    return [];
  }
}

function pathsIn(value: unknown, path: string, depth: number): string[] {
  if (typeof value === "string" || typeof value === "number") return depth > 0 ? [path] : [];
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  if (!isObject || depth === DEEPEST) return [];
  return Object.entries(value)
    .filter(([key]) => PLAIN_KEY.test(key))
    .flatMap(([key, inner]) => pathsIn(inner, `${path}.${key}`, depth + 1));
}

import { fitsDouble } from "@millrace/expressions/syntax";
import type { FieldPath } from "../diagnostics/finding.ts";
import { isInJsonField } from "../json-fields.ts";
import type { Tree } from "./tree.ts";

/** No JSON field starts deeper than `spec.steps[0].parallel[0].undo.request.json`. */
const DEEPEST_START = 8;
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i;

/** A resource's value, in which the scalars of JSON fields have the types that YAML gives them. */
export function typedValueOf(tree: Tree, path: FieldPath = []): unknown {
  const isJson = isInJsonField(path);
  if (tree.children.size === 0) return isJson ? typedScalar(tree) : tree.value;
  if (!isJson && path.length >= DEEPEST_START) return tree.value;

  const entries = [...tree.children].map(
    ([key, child]) => [key, typedValueOf(child, [...path, key])] as const,
  );
  return Array.isArray(tree.value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** What JSON would not write as a number stays text, so the postcode `01234` keeps its zero. */
function typedScalar({ value, scalar }: Tree): unknown {
  if (typeof scalar?.resolved === "boolean") return scalar.resolved;
  const text = String(value);
  if (typeof scalar?.resolved !== "number" || !JSON_NUMBER.test(text)) return value;
  // An expression keeps the digits of a number that a double would round.
  return fitsDouble(text) ? scalar.resolved : `{% ${text} %}`;
}

/*
 * Nearly everywhere in a manifest a scalar is text, and a field with no value is absent. A JSON body
 * is different: `{ qty: 2, gift: true, note: null }` must be sent with those types.
 */

import type { FieldPath } from "./diagnostics/finding.ts";

const PART_LISTS: readonly unknown[] = ["steps", "branches"];

/** Whether the path leads to `request.json`, or to one part of a `result`, or into either. */
export function isInJsonField([root, ...inSpec]: FieldPath): boolean {
  const inPart = PART_LISTS.includes(inSpec[0]) ? inSpec.slice(2) : inSpec;
  const inCall = inPart[0] === "parallel" ? inPart.slice(2) : inPart;
  const [field, member] = inCall[0] === "undo" ? inCall.slice(1) : inCall;
  if (root !== "spec" || member === undefined) return false;
  return field === "result" || (field === "request" && member === "json");
}

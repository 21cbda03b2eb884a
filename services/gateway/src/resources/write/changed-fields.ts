import type { FieldChange } from "@millrace/api";
import { equalJson, isObject } from "@millrace/model";

/** The smallest fields that differ, for `apply --dry-run` to show. */
export function changedFields(before: unknown, after: unknown, field = ""): FieldChange[] {
  if (equalJson(before, after)) return [];
  if (!isObject(before) || !isObject(after)) return [{ field, before, after }];
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].flatMap((key) => {
    const inner = Array.isArray(after) ? `${field}[${key}]` : field ? `${field}.${key}` : key;
    return changedFields(before[key], after[key], inner);
  });
}

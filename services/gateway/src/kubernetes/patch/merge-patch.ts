import { ApiError } from "@millrace/api";
import { isFields } from "@millrace/model/manifest";

const DEEPEST = 64;

/** RFC 7386: objects merge, null removes, and anything else replaces. */
export function mergePatch(target: unknown, patch: unknown, depth = 0): unknown {
  if (!isFields(patch)) return patch;
  if (depth > DEEPEST) throw new ApiError(400, `the patch nests deeper than ${DEEPEST} levels`);

  const merged = new Map(isFields(target) ? Object.entries(target) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, mergePatch(merged.get(key), value, depth + 1));
  }
  return Object.fromEntries(merged);
}

import { ApiError, type Served } from "@millrace/api";
import { isObject, KINDS } from "@millrace/model";
import { manifestOf } from "../../resources/write/edits.ts";
import { jsonPatch } from "./json-patch.ts";
import { mergePatch } from "./merge-patch.ts";

export const PATCH_TYPES = {
  merge: "application/merge-patch+json",
  json: "application/json-patch+json",
  strategic: "application/strategic-merge-patch+json",
  serverSideApply: "application/apply-patch+yaml",
} as const;

/** Gives the document that a request's body makes of a resource. */
export type Patch = (current: Served, body: unknown) => unknown;

export function patchOfType(contentType = ""): Patch {
  switch (contentType.split(";")[0]?.trim().toLowerCase()) {
    // No list has a merge key, so `kubectl patch`'s default, a strategic patch, is a merge patch.
    case PATCH_TYPES.strategic:
    case PATCH_TYPES.merge:
    case "application/json":
      return merge;
    case PATCH_TYPES.json:
      return jsonPatch;
    case PATCH_TYPES.serverSideApply:
      throw new ApiError(415, "Millrace keeps no owners of fields; apply without --server-side");
    default:
      throw new ApiError(
        415,
        `a patch must have the type ${PATCH_TYPES.merge} or ${PATCH_TYPES.json}`,
      );
  }
}

function merge(current: Served, body: unknown): unknown {
  const manifest = manifestOf(current);
  dropOutdatedVersions(manifest, body);
  return mergePatch(manifest, body);
}

/**
 * Millrace gives an `apiVersion` to each `ref` to one of its kinds. Whoever changes the `kind` may
 * never have written that, and so cannot be expected to remove it.
 */
function dropOutdatedVersions(target: unknown, patch: unknown): void {
  if (!isObject(target) || !isObject(patch)) return;
  const { ref } = target;
  const changesKind = isObject(patch.ref) && patch.ref.kind !== undefined;
  if (changesKind && isObject(ref) && Object.hasOwn(KINDS, String(ref.kind))) delete ref.apiVersion;
  for (const [name, value] of Object.entries(target)) dropOutdatedVersions(value, patch[name]);
}

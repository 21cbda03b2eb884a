import { ApiError } from "@millrace/api";
import {
  displayName,
  type Manifest,
  nameOf,
  type Resource,
  type ResourceName,
} from "@millrace/model";
import { convertManifest, type Finding } from "@millrace/model/manifest";
import type { Store } from "@millrace/store";
import { causesOf, invalid } from "./admission.ts";

export interface Converted {
  readonly manifest: Manifest;
  readonly warnings: readonly Finding[];
}

/** Converts a request's body to a manifest, which must describe the resource that the URL names. */
export function convertBody(
  { resources }: Store,
  body: unknown,
  expected: Omit<ResourceName, "name"> & { readonly name?: string },
): Converted {
  const conversion = convertManifest(body, expected.namespace, resources.settings.maxSteps);
  if (conversion.kind === "invalid") throw invalid(causesOf(conversion.errors, 0));
  if (conversion.kind === "skipped") throw new ApiError(400, conversion.reason);

  const given = nameOf(conversion.manifest);
  for (const field of ["kind", "namespace", "name"] as const) {
    if (expected[field] !== undefined && given[field] !== expected[field]) {
      const mismatch = `${given[field]} in the body, but ${expected[field]} in the URL`;
      throw new ApiError(400, `the ${field} is ${mismatch}`);
    }
  }
  return conversion;
}

/**
 * Throws 409 if the request names a uid or a resourceVersion that is out of date. Only a change of
 * the spec counts: a newer status is not a conflict.
 */
export function checkPreconditions({ resources }: Store, stored: Resource, given: unknown): void {
  const { uid, resourceVersion } = (given ?? {}) as { uid?: unknown; resourceVersion?: unknown };
  const isOtherUid = Boolean(uid) && uid !== stored.metadata.uid;
  const isOutdated =
    Boolean(resourceVersion) && !(Number(resourceVersion) >= resources.versionsOf(stored).spec);
  if (isOtherUid || isOutdated) {
    const name = displayName(nameOf(stored));
    throw new ApiError(409, `${name} has changed since it was read; read it again and retry`);
  }
}

/** The part of a stored resource that its user wrote. */
export function manifestOf({ apiVersion, kind, metadata, spec }: Resource): object {
  const { name, namespace, labels, annotations } = metadata;
  const written = { apiVersion, kind, metadata: { name, namespace, labels, annotations }, spec };
  return JSON.parse(JSON.stringify(written)) as object;
}

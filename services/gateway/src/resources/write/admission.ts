import { ApiError, type Cause } from "@millrace/api";
import {
  channelOf,
  displayName,
  flowOf,
  isRetiring,
  isSubscription,
  type Manifest,
  nameOf,
  type Resource,
  sameName,
  traitsOf,
} from "@millrace/model";
import { type Finding, oversizeErrors, ownSubjectErrors } from "@millrace/model/manifest";
import type { Store } from "@millrace/store";

/**
 * The errors that depend on this mesh: its settings, and the stored resource that the manifest
 * would replace.
 */
export function validateAgainstMesh(
  previous: Resource | undefined,
  manifest: Manifest,
  { layout, sizes }: Store,
): Finding[] {
  const conflicts = previous === undefined ? [] : conflictsWith(previous, manifest);
  return [
    ...conflicts,
    ...ownSubjectErrors(manifest, layout.prefix),
    ...oversizeErrors(manifest, sizes),
  ];
}

function conflictsWith(previous: Resource, manifest: Manifest): Finding[] {
  const name = displayName(nameOf(manifest));

  if (isRetiring(previous)) {
    const message = `${name} is being deleted; wait until it is gone, or delete it with --force`;
    return [{ path: ["metadata", "name"], message }];
  }
  if (isSubscription(previous) && isSubscription(manifest)) {
    const channel = channelOf(previous);
    if (sameName(channel, channelOf(manifest))) return [];
    const path = ["spec", ...traitsOf(manifest.kind).channelField];
    const message =
      `spec.${path[1]} cannot change: ${name} belongs to ${displayName(channel)}; ` +
      "delete it first, or use another name";
    return [{ path, message }];
  }
  return [];
}

export function refuseChild(resource: Resource | undefined): void {
  const flow = resource && flowOf(resource);
  if (resource === undefined || flow === undefined) return;
  const name = displayName(nameOf(resource));
  throw new ApiError(403, `${name} is part of ${displayName(flow)}; change or delete that instead`);
}

export function causesOf(findings: readonly Finding[], index: number): Cause[] {
  return findings.map(({ path, message }) => ({ message, field: path.join("."), index, path }));
}

export function invalid(causes: readonly Cause[]): ApiError {
  return new ApiError(422, causes.map(({ message }) => message).join("; "), { causes });
}

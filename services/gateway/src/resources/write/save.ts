import { randomUUID } from "node:crypto";
import { ApiError, type Applied, type Cause } from "@millrace/api";
import {
  equalJson,
  type Manifest,
  nameOf,
  type Resource,
  type ResourceName,
  revise,
  STORING_ORDER,
  timestamp,
} from "@millrace/model";
import { convertManifest, plannedCatalog, unresolvedReferences } from "@millrace/model/manifest";
import { ConflictError, mapConcurrently, type Store } from "@millrace/store";
import { causesOf, invalid, validateAgainstMesh } from "./admission.ts";
import { changedFields } from "./changed-fields.ts";
import { manifestOf } from "./edits.ts";

const ATTEMPTS = 10;
const WRITES_AT_ONCE = 32;

/** Runs `attempt` on an up-to-date catalog, and again if it loses a compare-and-set. */
export async function retryOnConflict<T>(store: Store, attempt: () => Promise<T>): Promise<T> {
  for (let left = ATTEMPTS; ; left--) {
    await store.resources.sync();
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ConflictError) || left === 1) throw error;
    }
  }
}

export interface Saved {
  readonly resource: Resource;
  readonly previous: Resource | undefined;
  readonly action: Applied["action"];
}

/**
 * Stores one resource. `edit` makes its manifest from the stored one, and may throw. It is called
 * again after a lost compare-and-set.
 */
export function save(
  store: Store,
  name: ResourceName,
  edit: (previous: Resource | undefined) => Manifest,
  dryRun: boolean,
): Promise<Saved> {
  return retryOnConflict(store, async (): Promise<Saved> => {
    const previous = store.resources.get(name);
    const manifest = edit(previous);
    const findings = validateAgainstMesh(previous, manifest, store);
    if (findings.length > 0) throw invalid(causesOf(findings, 0));

    const resource = revise(previous, manifest, { uid: randomUUID(), now: timestamp(new Date()) });
    if (equalJson(resource, previous)) return { resource, previous, action: "unchanged" };
    if (!dryRun) await store.resources.write(resource, previous);
    return { resource, previous, action: previous ? "configured" : "created" };
  });
}

/** Checks everything first, so that an error stores nothing. Results come in the given order. */
export async function applyAll(
  store: Store,
  documents: readonly unknown[],
  dryRun: boolean,
  pruned: readonly ResourceName[],
  onChanged: (name: ResourceName) => void,
): Promise<Applied[]> {
  await store.resources.sync();
  const manifests = checkAll(store, documents);
  const planned = dryRun ? plannedCatalog(store.resources, manifests, pruned) : undefined;

  const results = new Map<Manifest, Applied>();
  const saveOne = async (manifest: Manifest): Promise<void> => {
    const name = nameOf(manifest);
    const { resource, previous, action } = await save(store, name, () => manifest, dryRun).catch(
      rethrowAsConflict,
    );
    if (action !== "unchanged") onChanged(name);
    const changes =
      dryRun && previous ? changedFields(manifestOf(previous), manifestOf(resource)) : [];
    const unresolved = planned && unresolvedReferences(manifest, planned);
    results.set(manifest, { ...name, action, changes, unresolved });
  };
  for (const kind of STORING_ORDER) {
    const ofKind = manifests.filter((manifest) => manifest.kind === kind);
    await mapConcurrently(ofKind, saveOne, { limit: WRITES_AT_ONCE, stopOnError: true });
  }
  return manifests.flatMap((manifest) => results.get(manifest) ?? []);
}

/**
 * Every manifest has passed `checkAll`, so a later refusal is caused by another client's write. It
 * is reported as a conflict, and not as a mistake in a file.
 */
function rethrowAsConflict(error: unknown): never {
  throw error instanceof ApiError ? new ApiError(409, error.message) : error;
}

function checkAll(store: Store, documents: readonly unknown[]): Manifest[] {
  const { resources } = store;
  const manifests: Manifest[] = [];
  const causes: Cause[] = [];
  for (const [index, document] of documents.entries()) {
    const conversion = convertManifest(document, "default", resources.settings.maxSteps);
    if (conversion.kind === "valid") {
      const { manifest } = conversion;
      manifests.push(manifest);
      const previous = resources.get(nameOf(manifest));
      causes.push(...causesOf(validateAgainstMesh(previous, manifest, store), index));
    } else if (conversion.kind === "invalid") {
      causes.push(...causesOf(conversion.errors, index));
    } else {
      causes.push(...causesOf([{ path: ["kind"], message: conversion.reason }], index));
    }
  }
  if (causes.length > 0) throw invalid(causes);
  return manifests;
}

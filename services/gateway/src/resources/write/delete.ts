import { ApiError, type DeleteOptions } from "@millrace/api";
import {
  type Catalog,
  displayName,
  equalJson,
  isPassive,
  isRetiring,
  isSource,
  partName,
  pauseOf,
  type Resource,
  type ResourceName,
  retire,
  subscriptionsIn,
  timestamp,
} from "@millrace/model";
import type { Store } from "@millrace/store";
import { backlogAfter, scheduledOf, unroutedAfter } from "../read/backlog.ts";
import { mustGet } from "../read/lookup.ts";
import { waitUntil } from "../wait/changes.ts";
import { laggingBehind } from "../wait/pending.ts";
import { refuseChild } from "./admission.ts";
import { checkPreconditions } from "./edits.ts";
import { retryOnConflict } from "./save.ts";

/** Most deletions finish in milliseconds, so the request waits this long to report them as done. */
const DELETE_WAIT_MS = 3_000;

interface Deletion extends DeleteOptions {
  readonly preconditions?: unknown;
}

/** Resolves to the resource if it is still there, being retired. */
export async function deleteResource(
  store: Store,
  name: ResourceName,
  { force = false, dryRun = false, preconditions }: Deletion,
): Promise<Resource | undefined> {
  const { resources } = store;
  const uid = await retryOnConflict(store, async () => {
    const resource = mustGet(resources, name);
    refuseChild(resource);
    checkPreconditions(store, resource, preconditions);
    if (!force && !isRetiring(resource)) await refuseUndelivered(store, resource, name);
    if (!dryRun) await beginDeletion(store, resource, force);
    return resource.metadata.uid;
  });
  if (dryRun) return undefined;

  const remains = (): Resource | undefined => {
    const resource = resources.get(name);
    return resource?.metadata.uid === uid ? resource : undefined;
  };
  await waitUntil(
    store,
    DELETE_WAIT_MS,
    () => !remains() && laggingBehind(resources, [name]).length === 0,
  );
  return remains();
}

async function refuseUndelivered(
  store: Store,
  resource: Resource,
  name: ResourceName,
): Promise<void> {
  if ((await unroutedAfter(store, resource, DELETE_WAIT_MS)) > 0) {
    const cause = `the Broker of ${displayName(name)} has events that are not yet routed`;
    throw new ApiError(409, `${cause}; wait until it is drained, or go without them with --force`);
  }
  // A source makes events until it is deleted, so one in flight gets a moment to finish.
  const waitMs = isSource(resource) ? DELETE_WAIT_MS : 0;
  const backlog = await backlogAfter(store, resource, waitMs);
  const scheduled = await scheduledOf(store, resource);
  if (scheduled) {
    const count = scheduled === 1 ? "1 scheduled event" : `${scheduled} scheduled events`;
    const remedy =
      "wait for them, end their waits with retry or cancel, or discard them with --force";
    throw new ApiError(409, `${displayName(name)} has ${count}; ${remedy}`);
  }
  if (backlog === 0) return;
  const events = backlog === 1 ? "1 undelivered event" : `${backlog} undelivered events`;
  const paused = pausedPartOf(resource, store.resources);
  let remedy = paused ? `${paused} is paused, so resume it and wait` : "wait";
  if (store.holds.restoredAt) remedy = "a restore holds them, so run resume --all and wait";
  throw new ApiError(
    409,
    `${displayName(name)} has ${events}; ${remedy} until it is drained, or discard them with --force`,
  );
}

function pausedPartOf(resource: Resource, catalog: Catalog): string | undefined {
  if (resource.pausedSince) return "it";
  const part = subscriptionsIn(resource, catalog).find((each) => pauseOf(each, catalog));
  const holder = part && pauseOf(part, catalog)?.of;
  if (part === undefined || holder === undefined) return undefined;
  return catalog.get(holder)?.pausedSince ? displayName(holder) : partName(part);
}

async function beginDeletion(
  { resources }: Store,
  resource: Resource,
  force: boolean,
): Promise<void> {
  // An Endpoint or EventTransform has no actor, and nothing to wind down.
  if (isPassive(resource)) return resources.erase(resource);
  const retiring = retire(resource, timestamp(new Date()), force);
  if (!equalJson(retiring, resource)) await resources.write(retiring, resource);
}

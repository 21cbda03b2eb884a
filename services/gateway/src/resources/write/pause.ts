import { ApiError, type PauseRequest, type PauseResult } from "@millrace/api";
import {
  allStagesOf,
  type Catalog,
  displayName,
  equalJson,
  flowOf,
  isChannel,
  isFlow,
  isPassive,
  isSubscription,
  nameOf,
  paused,
  pausedAt,
  pauseOf,
  type Resource,
  resumed,
  resumedAt,
  type Stage,
  subscriptionsIn,
  timestamp,
} from "@millrace/model";
import type { Store } from "@millrace/store";
import { mustGet } from "../read/lookup.ts";
import { mustPickStages } from "../read/steps.ts";
import { refuseChild } from "./admission.ts";
import { retryOnConflict } from "./save.ts";

/** Where a pause is stored, and for a flow, which of its stages are meant if not all. */
interface Holder {
  readonly resource: Resource;
  readonly stages?: readonly Stage[];
}

export async function setPaused(store: Store, request: PauseRequest): Promise<PauseResult> {
  const { resources, bindings } = store;
  const changed = await retryOnConflict(store, async () => {
    const holder = holderOf(resources, request);
    const next = request.paused ? withPause(holder) : withoutPause(holder, resources);
    if (equalJson(next, holder.resource)) return false;
    await resources.write(next, holder.resource);
    return true;
  });
  // Announce even if nothing changed, since an earlier request may have stored the pause and failed
  // before announcing it.
  await retryOnConflict(store, () => bindings.announceChange());

  const resource = mustGet(resources, request);
  const isChannelResumed = !request.paused && isChannel(resource);
  const members = isChannelResumed ? subscriptionsIn(resource, resources) : [];
  return {
    changed,
    stillPaused: members.filter((each) => each.pausedSince).map(nameOf),
    ...(store.holds.restoredAt && { isHeldByRestore: true }),
  };
}

function holderOf(catalog: Catalog, { step, ...name }: PauseRequest): Holder {
  const resource = mustGet(catalog, name);
  if (step !== undefined) return { resource, stages: mustPickStages(catalog, resource, step) };
  if (isPassive(resource)) {
    throw new ApiError(400, `${displayName(name)} delivers nothing; pause what calls it`);
  }

  const owner = isSubscription(resource) && resource.part ? flowOf(resource) : undefined;
  const flow = owner && catalog.get(owner);
  if (flow === undefined) {
    refuseChild(resource);
    return { resource };
  }
  const stages = allStagesOf(flow, catalog).filter((each) => each.subscription === name.name);
  return { resource: flow, stages };
}

function withPause({ resource, stages }: Holder): Resource {
  const now = timestamp(new Date());
  return stages && isFlow(resource) ? pausedAt(resource, stages, now) : paused(resource, now);
}

function withoutPause({ resource, stages }: Holder, catalog: Catalog): Resource {
  if (stages && isFlow(resource)) {
    return resumedAt(resource, stages, allStagesOf(resource, catalog));
  }
  const holder = isSubscription(resource) ? pauseOf(resource, catalog)?.of : undefined;
  if (holder && holder.kind !== resource.kind) {
    const name = displayName(nameOf(resource));
    throw new ApiError(
      409,
      `${name} is held because ${displayName(holder)} is paused; resume that`,
    );
  }
  return resumed(resource);
}

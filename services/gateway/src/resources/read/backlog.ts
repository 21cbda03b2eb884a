import { setTimeout as sleep } from "node:timers/promises";
import {
  allStagesOf,
  channelNamesOf,
  channelOf,
  hasRouter,
  isChannel,
  isPassive,
  isRouted,
  isSubscription,
  type Resource,
  schedulingSteps,
  streamIdOf,
  subscriptionsIn,
} from "@millrace/model";
import type { Store } from "@millrace/store";

/** Events that were accepted and are not yet delivered or dead. */
export async function backlogOf(store: Store, resource: Resource): Promise<number> {
  if (isPassive(resource)) return 0;
  if (isSubscription(resource)) return (await store.consumerOf(resource))?.backlog ?? 0;
  const { namespace, uid } = resource.metadata;
  if (isChannel(resource)) {
    return hasRouter(resource)
      ? store.channels.backlogOfBroker(uid)
      : store.channels.backlogOf(uid);
  }

  // A flow's Channels are counted first to last. A reply is stored in the next Channel before its
  // event is removed from this one, so no event is missed while it moves.
  let backlog = 0;
  for (const name of channelNamesOf(allStagesOf(resource, store.resources))) {
    const channel = store.resources.get({ kind: "Channel", namespace, name });
    if (channel) backlog += await backlogOf(store, channel);
  }
  return backlog;
}

/** Events that its steps hold on purpose. Undefined if it has no step that waits. */
export async function scheduledOf(store: Store, resource: Resource): Promise<number | undefined> {
  const { resources, scheduled } = store;
  if (schedulingSteps(resources).size === 0) return undefined;
  let total: number | undefined;
  for (const step of subscriptionsIn(resource, resources).filter(({ part }) => part?.schedules)) {
    const channelUid = resources.get(channelOf(step))?.metadata.uid ?? "";
    total = (total ?? 0) + ((await scheduled.countOf(channelUid)) ?? 0);
  }
  return total;
}

const POLL_MS = 20;

/** Resolves to the backlog once there is none, or after `waitMs`. */
export async function backlogAfter(
  store: Store,
  resource: Resource,
  waitMs: number,
): Promise<number> {
  const deadline = performance.now() + waitMs;
  for (;;) {
    const backlog = await backlogOf(store, resource);
    if (backlog === 0 || performance.now() >= deadline) return backlog;
    await sleep(POLL_MS);
  }
}

/**
 * A Trigger's backlog is complete only once the router has passed the Broker's last event. This
 * waits for that and resolves to 0, or after `waitMs` to the number of events that are not yet
 * routed.
 */
export async function unroutedAfter(
  store: Store,
  resource: Resource,
  waitMs: number,
): Promise<number> {
  const broker =
    isSubscription(resource) && isRouted(resource)
      ? store.resources.get(channelOf(resource))
      : undefined;
  let router = broker && (await store.routerOf(broker));
  if (broker === undefined || !router?.backlog) return 0;

  const last = await store.channels.lastSequenceOf(broker.metadata.uid);
  const deadline = performance.now() + waitMs;
  while (router && router.backlog > 0 && router.ackedUpTo < last) {
    if (performance.now() >= deadline) return router.backlog;
    await sleep(POLL_MS);
    router = await store.routerOf(broker);
  }
  return 0;
}

/** Reads the backlogs of many resources, with one query for all the subscriptions of a channel. */
export function backlogReader(store: Store): (resource: Resource) => Promise<number> {
  const byStreamId = new Map<string, Promise<Map<string, number>>>();
  return async (resource) => {
    if (!isSubscription(resource)) return backlogOf(store, resource);
    const channel = store.resources.get(channelOf(resource));
    if (channel === undefined) return 0;
    const streamId = streamIdOf(channel);
    const backlogs = byStreamId.get(streamId) ?? backlogsIn(store, streamId);
    byStreamId.set(streamId, backlogs);
    return (await backlogs).get(resource.metadata.uid) ?? 0;
  };
}

async function backlogsIn({ channels }: Store, streamId: string): Promise<Map<string, number>> {
  const states = await channels.busyReadersOf(streamId);
  return new Map(states.map(({ uid, backlog }) => [uid, backlog]));
}

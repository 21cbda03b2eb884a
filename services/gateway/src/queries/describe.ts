import type {
  DeadLetter,
  Description,
  PauseReport,
  Served,
  SubscriptionReport,
  Summary,
  Target,
} from "@millrace/api";
import {
  type AnySubscription,
  allStagesOf,
  type Catalog,
  type DeliverySpec,
  channelOf,
  flowOf,
  historyPolicyOf,
  homeOf,
  isChannel,
  isPassive,
  isSubscription,
  nameOf,
  originOf,
  ownerOf,
  pauseOf,
  type Resource,
  type ResourceName,
  resolveSubscription,
  retryPolicyOf,
  type SubscriptionKind,
  sameName,
  stageLayers,
  streamIdOf,
  subscriptionLayers,
  subscriptionsIn,
  totalBackoffMs,
  whyHistoryIsOff,
} from "@millrace/model";
import type { LetterCount, Store } from "@millrace/store";
import { presentLetter } from "../dead-letters/present.ts";
import { countsWithin, newestLetter, ownersOf, totalOf } from "../dead-letters/select.ts";
import { backlogOf, backlogReader, scheduledOf } from "../resources/read/backlog.ts";
import { type CallerScope, inScope, mustGet } from "../resources/read/lookup.ts";
import type { Presenter } from "../resources/read/present.ts";
import { subscriptionsAt } from "../resources/read/readers.ts";
import { retryingAt } from "./retrying.ts";

/** With no kind asked for, a flow stands for its children. */
export async function summarize(
  store: Store,
  scope: CallerScope,
  present: Presenter,
): Promise<Summary[]> {
  const counts = await countsWithin(store, { namespace: scope.namespace });
  const resources = inScope(store.resources, scope).filter((each) => scope.kind || !ownerOf(each));
  const backlogAt =
    resources.length > 1 ? backlogReader(store) : (only: Resource) => backlogOf(store, only);
  return Promise.all(
    resources.map(async (resource) => ({
      resource: present(resource),
      backlog: await backlogAt(resource),
      scheduled: await scheduledOf(store, resource),
      deadLetters: totalOf(countsOf(store.resources, counts, nameOf(resource))),
      pauses: pausesIn(store.resources, resource),
    })),
  );
}

export async function describe(
  store: Store,
  { step, ...name }: Target,
  present: Presenter,
): Promise<Description> {
  const counts = await countsWithin(store, name);
  const resource = mustGet(store.resources, name);
  const sinkBacklogs = await store.consumers.sinkBacklogs();

  const report = async (subscription: AnySubscription): Promise<SubscriptionReport> => {
    const own = countsOf(store.resources, counts, nameOf(subscription));
    const consumer = await store.consumerOf(subscription);
    const channel = store.resources.get(channelOf(subscription));
    return {
      resource: present(subscription) as Served<SubscriptionKind>,
      backlog: consumer?.backlog ?? 0,
      scheduled: await scheduledOf(store, subscription),
      inProgress: consumer?.inProgress ?? 0,
      deadLetters: totalOf(own),
      pauses: pausesIn(store.resources, subscription),
      awaitingSink: sinkBacklogs.get(subscription.metadata.uid) ?? 0,
      lastDeadLetter: await lastLetter(store, own),
      retrying: channel && consumer && (await retryingAt(store, streamIdOf(channel), consumer)),
      ...explainPolicy(store.resources, subscription),
    };
  };
  return {
    resource: present(resource),
    backlog: await backlogOf(store, resource),
    scheduled: await scheduledOf(store, resource),
    deadLetters: totalOf(counts),
    pauses: pausesIn(store.resources, resource),
    subscriptions: await Promise.all(subscriptionsAt(store.resources, resource, step).map(report)),
    history: historyAt(store.resources, resource),
  };
}

function historyAt(catalog: Catalog, resource: Resource): Description["history"] {
  if (isPassive(resource)) return undefined;
  const holder = isSubscription(resource) ? catalog.get(channelOf(resource)) : resource;
  if (holder === undefined) return undefined;
  const home = isChannel(holder) ? homeOf(holder, catalog) : holder;
  const policy = historyPolicyOf(home, catalog);
  return { ...policy, off: policy.keepMs === 0 ? whyHistoryIsOff(home, catalog) : undefined };
}

function pausesIn(catalog: Catalog, resource: Resource): PauseReport[] {
  if (resource.pausedSince) return [{ ...nameOf(resource), since: resource.pausedSince }];
  const pauses = new Map<string, PauseReport>();
  for (const subscription of subscriptionsIn(resource, catalog)) {
    const pause = pauseOf(subscription, catalog);
    if (pause === undefined) continue;
    const { part } = subscription;
    // A former step's label may be another step's by now, so it is resumed with its whole flow.
    const isAlone = !catalog.get(pause.of)?.pausedSince && part?.cutoff === undefined;
    const target = { ...pause.of, step: isAlone ? part?.label : undefined };
    pauses.set(JSON.stringify(target), { ...target, since: pause.since });
  }
  return [...pauses.values()];
}

function explainPolicy(
  catalog: Catalog,
  subscription: AnySubscription,
): Pick<SubscriptionReport, "stage" | "delivery" | "origins" | "attempts" | "givesUpAfterMs"> {
  const { delivery, channel } = resolveSubscription(subscription, catalog);
  const owner = flowOf(subscription);
  const flow = owner && catalog.get(owner);
  const stage =
    flow &&
    allStagesOf(flow, catalog).find((each) => each.subscription === subscription.metadata.name);
  const layers =
    flow && stage ? stageLayers(flow, stage) : subscriptionLayers(subscription, channel);
  const fields = Object.keys(delivery) as (keyof DeliverySpec)[];
  const retries = retryPolicyOf(delivery);
  return {
    stage,
    delivery,
    origins: Object.fromEntries(fields.map((field) => [field, originOf(layers, field)])),
    attempts: retries.retry + 1,
    givesUpAfterMs: totalBackoffMs(retries),
  };
}

async function lastLetter(store: Store, counts: LetterCount[]): Promise<DeadLetter | undefined> {
  const letter = await newestLetter(store, counts);
  return letter && presentLetter(letter);
}

function countsOf(catalog: Catalog, counts: LetterCount[], name: ResourceName): LetterCount[] {
  return counts.filter(({ subscription }) =>
    ownersOf(catalog, subscription).some((owner) => sameName(owner, name)),
  );
}

import {
  type AnySubscription,
  allSubscriptions,
  isChannel,
  isCurrent,
  isRetiring,
  isSubscription,
  keyOf,
  nameOf,
  resolveSubscription,
  SUBSCRIPTION_KINDS,
  type SubscriptionKind,
  type SubscriptionMessage,
  subscriptionsOf,
  timestamp,
} from "@millrace/model";
import { coalesce } from "@millrace/runtime";
import { carryOut, type Mesh, performCommon, type RunningActors, runActors } from "@millrace/store";
import { decideSubscription } from "./decide.ts";

/**
 * Runs an actor for each Subscription and Trigger, and wakes it when anything it refers to changes.
 */
export function startSubscriptionActors(mesh: Mesh): RunningActors<SubscriptionKind> {
  const { resources } = mesh.store;

  const actors = runActors<SubscriptionKind, SubscriptionMessage>(mesh, {
    service: "subscription",
    kinds: SUBSCRIPTION_KINDS,
    names: () => allSubscriptions(resources).map(nameOf),
    turn(name, mail) {
      const decision = decideSubscription(name, resources, mail, timestamp(new Date()));
      return carryOut(decision, (effect) => performCommon(mesh, effect));
    },
  });

  // Finding what refers to a resource reads every Subscription, so a burst of changes shares one search.
  const changed = new Set<string>();
  const wakeReferrers = coalesce(async () => {
    for (const subscription of allSubscriptions(resources)) {
      const inputs = resources.recordOf(subscription)?.status.inputs ?? [];
      if (inputs.some((input) => changed.has(keyOf(input)))) actors.wake(nameOf(subscription));
    }
    changed.clear();
  });

  resources.on("spec", (resource) => {
    if (isSubscription(resource)) return actors.wake(nameOf(resource));
    changed.add(keyOf(nameOf(resource)));
    void wakeReferrers();
  });

  resources.on("status", (resource) => {
    if (isSubscription(resource) && !isUpToDate(resource)) actors.wake(nameOf(resource));
    if (!isChannel(resource)) return;
    for (const leaving of subscriptionsOf(resources, nameOf(resource)).filter(isRetiring)) {
      actors.wake(nameOf(leaving));
    }
  });

  /** A status can be stale on arrival, if a newly referenced resource changed during the write. */
  function isUpToDate(subscription: AnySubscription): boolean {
    const resolution = resolveSubscription(subscription, resources);
    return isCurrent(resources.recordOf(subscription), subscription, resolution);
  }

  return actors;
}

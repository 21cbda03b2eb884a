import {
  type AnySubscription,
  allSubscriptions,
  isChannel,
  isCurrent,
  isRetiring,
  isSubscription,
  nameOf,
  resolveSubscription,
  SUBSCRIPTION_KINDS,
  type SubscriptionKind,
  type SubscriptionMessage,
  sameName,
  subscriptionsOf,
  timestamp,
} from "@millrace/model";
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

  resources.on("spec", (resource) => {
    if (isSubscription(resource)) return actors.wake(nameOf(resource));
    const changed = nameOf(resource);
    for (const subscription of allSubscriptions(resources)) {
      const inputs = resources.recordOf(subscription)?.status.inputs ?? [];
      if (inputs.some((input) => sameName(input, changed))) actors.wake(nameOf(subscription));
    }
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

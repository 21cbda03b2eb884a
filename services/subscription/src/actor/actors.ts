import {
  type CommonEffect,
  isCurrent,
  isRetiring,
  nameOf,
  type Resource,
  resolveSubscription,
  type SubscriptionMessage,
  sameName,
  subscriptionsOf,
  timestamp,
} from "@millrace/model";
import { type Mesh, performCommon, runActors, type Service } from "@millrace/store";
import { decideSubscription } from "./decide.ts";

export function startSubscriptionActors(mesh: Mesh): Service {
  const { resources } = mesh.store;

  const actors = runActors<"Subscription", SubscriptionMessage, CommonEffect>(mesh, {
    service: "subscription",
    kinds: ["Subscription"],
    names: () => resources.list("Subscription").map(nameOf),
    decide: (name, mail) => decideSubscription(name, resources, mail, timestamp(new Date())),
    perform: (effect) => performCommon(mesh, effect),
  });

  resources.on("spec", (resource) => {
    if (resource.kind === "Subscription") return actors.wake(nameOf(resource));
    const changed = nameOf(resource);
    for (const subscription of resources.list("Subscription")) {
      const inputs = resources.recordOf(subscription)?.status.inputs ?? [];
      if (inputs.some((input) => sameName(input, changed))) actors.wake(nameOf(subscription));
    }
  });

  resources.on("status", (resource) => {
    if (resource.kind === "Subscription" && !isUpToDate(resource)) actors.wake(nameOf(resource));
    if (resource.kind !== "Channel") return;
    for (const leaving of subscriptionsOf(resources, nameOf(resource)).filter(isRetiring)) {
      actors.wake(nameOf(leaving));
    }
  });

  /** A status can be out of date as it lands, if a new input changed while it was being written. */
  function isUpToDate(subscription: Resource<"Subscription">): boolean {
    const resolution = resolveSubscription(subscription, resources);
    return isCurrent(resources.recordOf(subscription), subscription, resolution);
  }

  return actors;
}

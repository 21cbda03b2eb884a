import type { Served, StepVitals, Vitals } from "@millrace/api";
import {
  type AnySubscription,
  allStagesOf,
  type Catalog,
  type Condition,
  DELIVERING,
  healthOf,
  isParent,
  nameOf,
  type Resource,
  type ResourceName,
  subscriptionsIn,
} from "@millrace/model";
import { ownersOf } from "../letters/select.ts";

export function conditionsOf(
  { pausedSince }: Resource,
  { status }: Served,
): Omit<Vitals, "backlog" | "deadLetters"> {
  const health = healthOf(status);
  // A Channel or Broker has no Delivering condition, and can be paused all the same.
  return { ...health, held: health.held ?? pauseCondition(pausedSince), stopped: status.stopped };
}

function pauseCondition(since: string | undefined): Condition | undefined {
  if (since === undefined) return undefined;
  const cause = { reason: "Paused", message: "it is paused" };
  return { type: DELIVERING, status: "False", ...cause, lastTransitionTime: since };
}

export interface Step extends Pick<StepVitals, "name" | "stage"> {
  readonly subscription: AnySubscription;
}

/** In the order that events pass them. */
export function stepsOf(catalog: Catalog, resource: Resource): Step[] {
  const stages = isParent(resource) ? allStagesOf(resource, catalog) : [];
  const byName = new Map(
    stages.map(({ subscription, role, index, label, channel, feeds, former }) => [
      subscription,
      { role, index, label, channel, feeds, former },
    ]),
  );
  return subscriptionsIn(resource, catalog).map((subscription) => ({
    subscription,
    name: nameOf(subscription),
    stage: byName.get(subscription.metadata.name),
  }));
}

/** The graph on which a Subscription is drawn: its flow's, else its Channel's, else its own. */
export function homeOf(catalog: Catalog, name: ResourceName): ResourceName {
  const [, ...owners] = ownersOf(catalog, name);
  return (
    owners.find((owner) => catalog.get(owner)) ?? (catalog.get(name) ? name : (owners[0] ?? name))
  );
}

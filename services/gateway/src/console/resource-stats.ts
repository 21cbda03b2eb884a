import type { ResourceStats, Served, StepStats } from "@millrace/api";
import {
  type AnySubscription,
  allStagesOf,
  type Catalog,
  flowOf,
  healthOf,
  isParent,
  nameOf,
  type Resource,
  type ResourceName,
  STEP_ANNOTATION,
  subscriptionsIn,
} from "@millrace/model";
import { ownersOf } from "../dead-letters/select.ts";

export function conditionsOf({
  kind,
  status,
}: Served): Omit<ResourceStats, "backlog" | "deadLetters"> {
  return {
    ...healthOf(status),
    stopped: status.stopped,
    filterErrors: kind === "Trigger" ? status.filterErrors : undefined,
    lastRefusal: kind === "WebhookSource" ? status.refusals?.latest[0] : undefined,
  };
}

export interface Step extends Pick<StepStats, "name" | "stage" | "listensFor"> {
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
    listensFor: listensFor(subscription),
  }));
}

function listensFor(subscription: AnySubscription): StepStats["listensFor"] {
  const flow = subscription.kind === "Trigger" ? flowOf(subscription) : undefined;
  return flow && { flow, step: subscription.metadata.annotations?.[STEP_ANNOTATION] ?? "" };
}

/** The graph on which a Subscription is drawn: its flow's, else its Channel's, else its own. */
export function homeOf(catalog: Catalog, name: ResourceName): ResourceName {
  const [, ...owners] = ownersOf(catalog, name);
  return (
    owners.find((owner) => catalog.get(owner)) ?? (catalog.get(name) ? name : (owners[0] ?? name))
  );
}

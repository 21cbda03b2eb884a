import type { Stopped } from "./activity.ts";
import type { Catalog } from "./catalog.ts";
import { type Condition, conditionOf } from "./conditions.ts";
import { pauseOf } from "./pause.ts";
import { partName } from "./readiness.ts";
import { displayName, isFlow, type Resource } from "./resource.ts";
import { sameRevision } from "./revision.ts";
import { subscriptionsIn } from "./stage.ts";

export const DELIVERING = "Delivering";

const BASE = { type: DELIVERING, severity: "Info" } as const;

function held(reason: string, message: string, lastTransitionTime: string): Condition {
  return { ...BASE, status: "False", reason, message, lastTransitionTime };
}

/**
 * Whether events are getting through, for a Subscription or all those of a flow. It does not feed
 * Ready. `unattendedSince` is set while no replica of the subscription service is alive.
 */
export function deliveringOf(
  resource: Resource,
  catalog: Catalog,
  unattendedSince?: string,
): Condition | undefined {
  if (resource.kind !== "Subscription" && !isFlow(resource)) return undefined;
  if (unattendedSince !== undefined) {
    const message = "no replica of the subscription service is running";
    return held("NoDispatcher", message, unattendedSince);
  }
  if (resource.kind === "Subscription") return ofSubscription(resource, catalog);
  if (resource.pausedSince) return held("Paused", "it is paused", resource.pausedSince);

  let lastTransitionTime = resource.metadata.creationTimestamp;
  for (const step of subscriptionsIn(resource, catalog)) {
    const condition = ofSubscription(step, catalog);
    if (condition.status !== "True") {
      return { ...condition, message: `${partName(step)}: ${condition.message}` };
    }
    if (condition.lastTransitionTime > lastTransitionTime) ({ lastTransitionTime } = condition);
  }
  return { ...BASE, status: "True", lastTransitionTime };
}

function ofSubscription(subscription: Resource<"Subscription">, catalog: Catalog): Condition {
  const pause = pauseOf(subscription, catalog);
  if (pause) {
    const what = pause.of.kind === "Channel" ? displayName(pause.of) : "it";
    return held("Paused", `${what} is paused`, pause.since);
  }

  const record = catalog.recordOf(subscription);
  const references = conditionOf(record?.status, "ReferencesResolved");
  if (references && references.status !== "True") {
    return held("Unresolved", references.message ?? "", references.lastTransitionTime);
  }

  const { missingSecret, failing, recoveredAt = "" } = catalog.activityOf(subscription) ?? {};
  if (missingSecret) return held("MissingSecret", missingSecret.message, missingSecret.since);
  if (failing && sameRevision(record?.revision, failing.revision)) {
    return held("Failing", failing.message, failing.since);
  }

  const resolvedAt = references?.lastTransitionTime ?? subscription.metadata.creationTimestamp;
  const lastTransitionTime = recoveredAt > resolvedAt ? recoveredAt : resolvedAt;
  return { ...BASE, status: "True", lastTransitionTime };
}

/** The events that a missing reply has stopped, in a Subscription or in all those of a flow. */
export function stoppedIn(resource: Resource, catalog: Catalog): Stopped | undefined {
  if (resource.kind === "Channel") return undefined;
  const all = subscriptionsIn(resource, catalog).flatMap(
    (subscription) => catalog.activityOf(subscription)?.stopped ?? [],
  );
  const [lastTime] = all.map((each) => each.lastTime).sort((a, b) => b.localeCompare(a));
  if (lastTime === undefined) return undefined;
  return { count: all.reduce((sum, { count }) => sum + count, 0), lastTime };
}

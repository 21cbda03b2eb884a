import { type Revision, sameRevision } from "../resource/revision.ts";
import { subscriptionsIn } from "../flow/expand.ts";
import { isChannel, isParent, isSubscription } from "../kinds/roles.ts";
import type { Catalog } from "../resource/catalog.ts";
import { pauseOf } from "../resource/pause.ts";
import { type AnySubscription, displayName, type Resource } from "../resource/resource.ts";
import { channelOf } from "../resource/subscription.ts";
import { prefixed } from "../text/explanation.ts";
import type { Failing, Stopped } from "./activity.ts";
import { type Condition, conditionOf } from "./conditions.ts";
import { partName } from "./readiness.ts";

export const DELIVERING = "Delivering";

const ADVICE_AFTER_EDIT =
  "no call has ended since the last edit; a shorter backoffDelay brings waiting retries forward";

const BASE = { type: DELIVERING, severity: "Info" } as const;

/** A Subscription's one condition on what it refers to, and a Trigger's three. */
const REFERENCES = [
  "ReferencesResolved",
  "BrokerReady",
  "SubscriberResolved",
  "DeadLetterSinkResolved",
];

function latestOf(times: readonly string[]): string {
  return times.reduce((latest, time) => (time > latest ? time : latest), "");
}

function held(reason: string, message: string, lastTransitionTime: string): Condition {
  return { ...BASE, status: "False", reason, message, lastTransitionTime };
}

/**
 * Whether events are getting through, for a Subscription or all those of a flow. It has no effect
 * on Ready. `unattendedSince` is set while no replica of the subscription service is alive.
 */
export function deliveringOf(
  resource: Resource,
  catalog: Catalog,
  unattendedSince?: string,
): Condition | undefined {
  if (!isSubscription(resource) && !isParent(resource)) return undefined;
  if (unattendedSince !== undefined) {
    const message = "no replica of the subscription service is running";
    return held("NoDispatcher", message, unattendedSince);
  }
  if (isSubscription(resource)) return ofSubscription(resource, catalog);
  if (resource.pausedSince) return held("Paused", "it is paused", resource.pausedSince);

  const steps = subscriptionsIn(resource, catalog).map((step): Condition => {
    const condition = ofSubscription(step, catalog);
    return condition.message ? { ...condition, ...prefixed(partName(step), condition) } : condition;
  });
  const [gravest] = steps.toSorted((a, b) => gravityOf(b) - gravityOf(a));
  if (gravest?.status === "False") return gravest;

  const times = steps.map((step) => step.lastTransitionTime);
  const lastTransitionTime = latestOf([resource.metadata.creationTimestamp, ...times]);
  return { ...BASE, ...gravest, status: "True", lastTransitionTime };
}

/** The reason that every resource gives from a restore until `resume --all`. */
export const RESTORED = "Restored";

export function heldByRestore(since: string): Condition {
  return held(RESTORED, "the mesh was restored from a backup, and holds all deliveries", since);
}

/** A pause is deliberate, so it ranks below a failure and never hides one. */
function gravityOf({ status, reason }: Condition): number {
  if (status === "False") return reason === "Paused" ? 2 : 3;
  return reason === undefined ? 0 : 1;
}

function ofSubscription(subscription: AnySubscription, catalog: Catalog): Condition {
  const pause = pauseOf(subscription, catalog);
  if (pause) {
    const what = isChannel(pause.of) ? displayName(pause.of) : "it";
    return held("Paused", `${what} is paused`, pause.since);
  }

  const record = catalog.recordOf(subscription);
  const references = REFERENCES.flatMap((type) => conditionOf(record?.status, type) ?? []);
  const unresolved = references.find(({ status }) => status !== "True");
  if (unresolved) {
    const { message = "", suggestion, lastTransitionTime } = unresolved;
    return {
      ...held("Unresolved", message, lastTransitionTime),
      ...(suggestion && { suggestion }),
    };
  }

  const activity = catalog.activityOf(subscription) ?? {};
  const { obstacle, failing, lastFailure, recoveredAt = "" } = activity;
  if (obstacle) {
    const { reason, message, since, advice } = obstacle;
    return { ...held(reason, message, since), advice };
  }
  if (failing) return failingCondition(failing, record?.revision);

  const channel = catalog.get(channelOf(subscription));
  const upstream = channel && catalog.activityOf(channel)?.obstacle;
  if (upstream?.reason === "BrokerFull")
    return held(upstream.reason, upstream.message, upstream.since);

  const lastTransitionTime = latestOf([
    subscription.metadata.creationTimestamp,
    recoveredAt,
    ...references.map((condition) => condition.lastTransitionTime),
  ]);
  const delivering: Condition = { ...BASE, status: "True", lastTransitionTime };
  if (lastFailure === undefined) return delivering;

  const { destination, cause, time } = lastFailure;
  const message = `the last call to ${destination} failed (${cause}), and no event has come since`;
  return { ...delivering, reason: "LastCallFailed", message, lastFailureTime: time };
}

function failingCondition(failing: Failing, current: Revision | undefined): Condition {
  const { isHanging, message, since, last, revision } = failing;
  if (isHanging) return held("Hanging", message, since);
  const advice = sameRevision(current, revision) ? undefined : ADVICE_AFTER_EDIT;
  return { ...held("Failing", message, since), advice, lastFailureTime: last?.time };
}

/** The events that a missing reply has stopped, in a Subscription or in all those of a flow. */
export function stoppedIn(resource: Resource, catalog: Catalog): Stopped | undefined {
  if (isChannel(resource)) return undefined;
  const all = subscriptionsIn(resource, catalog).flatMap(
    (subscription) => catalog.activityOf(subscription)?.stopped ?? [],
  );
  if (all.length === 0) return undefined;
  const lastTime = latestOf(all.map((each) => each.lastTime));
  return { count: all.reduce((sum, { count }) => sum + count, 0), lastTime };
}

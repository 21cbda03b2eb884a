import { allStagesOf } from "../flow/expand.ts";
import { isRelay, STEP_ANNOTATION } from "../flow/flow.ts";
import { isParent, isPassive, isSubscription, type PassiveKind } from "../kinds/roles.ts";
import { traitsOf } from "../kinds/table.ts";
import type { Role } from "../kinds/traits.ts";
import { type Lookup, resolveDestination } from "../policy/destination.ts";
import { isAttached, isCurrent, resolveSubscription } from "../policy/resolution.ts";
import type { Catalog } from "../resource/catalog.ts";
import {
  displayName,
  isForced,
  isRetiring,
  type Manifest,
  nameOf,
  type Parent,
  type Resource,
} from "../resource/resource.ts";
import { type Explained, prefixed } from "../text/explanation.ts";
import { type Assessment, awaits, conditionOf, fails } from "./conditions.ts";

const ALL_RUN = "the channel, subscription and coordinator services are running";

/** The service whose actors write the status of each role's kinds. */
const SERVICES: Readonly<Record<Exclude<Role, "passive">, string>> = {
  channel: "channel",
  subscription: "subscription",
  flow: "coordinator",
  source: "coordinator",
};

/**
 * Ready, as it stands now. A stored status lags behind an edit, so a True in it counts only while
 * the spec, and everything that the spec refers to, is still what that status was made from.
 */
export function readinessOf(resource: Resource, catalog: Catalog): Assessment {
  if (isPassive(resource)) return readinessOfPassive(resource, catalog);
  if (isRetiring(resource)) {
    return fails(
      "Ready",
      "Deleting",
      `it is being deleted, and goes once ${isForced(resource) ? "" : "it is drained and "}${ALL_RUN}`,
    );
  }

  const status = catalog.recordOf(resource)?.status;
  const stored = conditionOf(status, "Ready");
  if (stored === undefined || !isObserved(resource, catalog)) {
    const service = SERVICES[traitsOf(resource.kind).role];
    return awaits("Ready", "Pending", `waiting for the ${service} service to take up the change`);
  }
  if (stored.status !== "True" || !isParent(resource)) return stored;

  const obstacle = obstacleAmongChildren(resource, catalog);
  return obstacle === undefined
    ? stored
    : { type: "Ready", status: "Unknown", reason: "Pending", ...obstacle };
}

function readinessOfPassive(resource: Resource<PassiveKind>, catalog: Catalog): Assessment {
  const { problem, suggestion: fix } = sinkOf(resource, catalog);
  if (problem === undefined) return { type: "Ready", status: "True" };
  const { message, suggestion } = prefixed("sink", { message: problem, suggestion: fix });
  return fails("Ready", "SinkResolveFailed", message, suggestion);
}

/** Resolves the sink of an EventTransform. The lookup is empty for a resource that has none. */
export function sinkOf({ kind, metadata, spec }: Manifest<PassiveKind>, catalog: Catalog): Lookup {
  const sink = traitsOf(kind).sink?.(spec);
  return sink ? resolveDestination(sink, metadata.namespace, catalog, 1) : {};
}

/** A former stage need not be Ready, but the edit that took it out must have reached it. */
export function obstacleAmongChildren(flow: Parent, catalog: Catalog): Explained | undefined {
  const { namespace } = flow.metadata;
  for (const stage of allStagesOf(flow, catalog)) {
    const subscription = catalog.get({ kind: "Subscription", namespace, name: stage.subscription });
    const channel = catalog.get({ kind: "Channel", namespace, name: stage.channel });
    if (subscription && stage.former) {
      const isReached = stage.cutoff !== undefined && isAttached(subscription, catalog);
      if (isReached || isRetiring(subscription)) continue;
      return { message: `former ${partName(subscription)}: waiting for it to take up the change` };
    }
    const name = stage.subscription;
    const listeners =
      stage.task?.kind === "waitFor" ? [catalog.get({ kind: "Trigger", namespace, name })] : [];
    for (const child of [channel, subscription, ...listeners]) {
      if (child === undefined) return { message: `step ${stage.label}: it is being made` };
      const ready = readinessOf(child, catalog);
      if (ready.status !== "True") return prefixed(partName(child), ready);
    }
  }
  return undefined;
}

function isObserved(resource: Resource, catalog: Catalog): boolean {
  if (isSubscription(resource)) {
    return isCurrent(catalog.recordOf(resource), resource, resolveSubscription(resource, catalog));
  }
  return catalog.recordOf(resource)?.status.observedGeneration === resource.metadata.generation;
}

/** A flow's child, as its flow's messages name it. */
export function partName(child: Resource | Manifest): string {
  // A branch without a filter still has a filter stage, but messages must not mention a filter.
  if (
    child.kind === "Subscription" &&
    "part" in child &&
    child.part &&
    isRelay(child.part, child.spec.subscriber)
  ) {
    return `step ${child.part.label}`;
  }
  const step = child.metadata.annotations?.[STEP_ANNOTATION];
  return step === undefined ? displayName(nameOf(child)) : `step ${step}`;
}

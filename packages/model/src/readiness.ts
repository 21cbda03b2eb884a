import type { Catalog } from "./catalog.ts";
import { awaits, conditionOf, fails, type Assessment } from "./conditions.ts";
import { childrenOf, STEP_ANNOTATION } from "./flow.ts";
import { isCurrent, resolveSubscription } from "./resolution.ts";
import { displayName, isFlow, isRetiring, nameOf, ownerOf, type Resource } from "./resource.ts";

const SERVICES = {
  Channel: "channel",
  Subscription: "subscription",
  Sequence: "coordinator",
  Parallel: "coordinator",
} as const;

/**
 * Ready, as it stands now. A stored status lags behind an edit, so a True in it counts only while
 * the spec, and everything that the spec refers to, is still what that status was made from.
 */
export function readinessOf(resource: Resource, catalog: Catalog): Assessment {
  if (resource.kind === "Endpoint") return { type: "Ready", status: "True" };
  if (isRetiring(resource)) {
    return fails("Ready", "Deleting", "it is being deleted, once its events are delivered");
  }

  const status = catalog.recordOf(resource)?.status;
  const stored = conditionOf(status, "Ready");
  if (stored === undefined || !isObserved(resource, catalog)) {
    const service = SERVICES[resource.kind];
    return awaits("Ready", "Pending", `waiting for the ${service} service to take up the change`);
  }
  if (stored.status !== "True" || !isFlow(resource)) return stored;

  for (const child of childrenOf(catalog, nameOf(resource))) {
    if (ownerOf(child)?.uid !== resource.metadata.uid) continue;
    const { status: childStatus, message } = readinessOf(child, catalog);
    if (childStatus !== "True") return awaits("Ready", "Pending", `${partName(child)}: ${message}`);
  }
  return stored;
}

function isObserved(resource: Resource, catalog: Catalog): boolean {
  if (resource.kind === "Subscription") {
    return isCurrent(catalog.recordOf(resource), resource, resolveSubscription(resource, catalog));
  }
  return catalog.recordOf(resource)?.status.observedGeneration === resource.metadata.generation;
}

/** A flow's child, as its flow's messages name it. */
export function partName(child: Pick<Resource, "kind" | "metadata">): string {
  const step = child.metadata.annotations?.[STEP_ANNOTATION];
  return step === undefined ? displayName(nameOf(child)) : `step ${step}`;
}

import type { Pending } from "@millrace/api";
import {
  allSubscriptions,
  type Catalog,
  flowOf,
  isAttached,
  isRetiring,
  keyOf,
  nameOf,
  obstacleAmongChildren,
  type Parent,
  type ResourceName,
  readinessOf,
  resolveSubscription,
} from "@millrace/model";

export function areReady(catalog: Catalog, names: readonly ResourceName[]): boolean {
  return names.every((name) => {
    const resource = catalog.get(name);
    return resource !== undefined && readinessOf(resource, catalog).status === "True";
  });
}

/** Those of `names` that are not Ready, and whatever refers to them and has not caught up. */
export function pendingAmong(catalog: Catalog, names: readonly ResourceName[]): Pending[] {
  const unready = names.flatMap((name): Pending[] => {
    const resource = catalog.get(name);
    if (resource === undefined) return [{ ...name, message: "it does not exist" }];
    const { status, message = "", suggestion } = readinessOf(resource, catalog);
    return status === "True" ? [] : [{ ...name, message, suggestion }];
  });
  const all = [...laggingBehind(catalog, names), ...unready];
  return [...new Map(all.map((pending) => [keyOf(pending), pending])).values()];
}

/**
 * The resources that refer to `names` and may still act on an earlier state of them. Catching up
 * does not mean becoming Ready, since a resource may be blocked for a reason of its own.
 */
export function laggingBehind(catalog: Catalog, names: readonly ResourceName[]): Pending[] {
  const changed = new Set(names.map(keyOf));
  return allSubscriptions(catalog).flatMap((subscription): Pending[] => {
    const resolution = resolveSubscription(subscription, catalog);
    const refers = resolution.inputs.some((input) => changed.has(keyOf(input)));
    if (!refers || isRetiring(subscription)) return [];

    const flow = flowOf(subscription);
    const message = "waiting for it to take up the change";
    if (isAttached(subscription, catalog)) {
      const owner = flow && catalog.get(flow);
      return flow && owner && lagsBehindChildren(owner, catalog) ? [{ ...flow, message }] : [];
    }
    return [{ ...(flow ?? nameOf(subscription)), message }];
  });
}

function lagsBehindChildren(flow: Parent, catalog: Catalog): boolean {
  if (isRetiring(flow) || readinessOf(flow, catalog).status === "True") return false;
  return obstacleAmongChildren(flow, catalog) === undefined;
}

/** Turns the plans that an event carries into calls that can be made now. */

import {
  type Binding,
  type Catalog,
  conductOf,
  flowOfChildName,
  perEdition,
  type Route,
  resolveDestination,
  resolveSubscription,
  routesOf,
  subscriptionsIn,
  type UndoPlan,
  whyNotHttp,
  withDefaults,
} from "@millrace/model";

/** If its destination cannot be called, it has a `problem`, and is good only for its retries. */
export type UndoRoute = Route & { readonly problem?: string };

/** One object for each plan, so that its templates are compiled once and its limits are shared. */
const routesIn = perEdition(() => new Map<string, UndoRoute>());

export function undoRouteOf(
  catalog: Catalog,
  subscription: Binding["subscription"],
  carried: UndoPlan,
): UndoRoute {
  const routes = routesIn(catalog);
  const key = JSON.stringify([subscription, carried]);
  const route = routes.get(key) ?? resolve(catalog, subscription, carried);
  routes.set(key, route);
  return route;
}

function resolve(
  catalog: Catalog,
  subscription: Binding["subscription"],
  carried: UndoPlan,
): UndoRoute {
  const { destination, request, delivery } = currentPlan(catalog, subscription, carried) ?? carried;
  const lookup = resolveDestination(destination, subscription.namespace, catalog);
  return {
    kind: "route",
    subscriber: lookup.target ?? { kind: "http", url: destination.ref?.name ?? "" },
    request,
    ...conductOf(withDefaults(delivery)),
    problem: lookup.problem ?? whyNotHttp(lookup),
  };
}

/** An edit of an `undo` applies to the runs that are under way, while its step makes the same call. */
function currentPlan(
  catalog: Catalog,
  subscription: Binding["subscription"],
  { name, undoes }: UndoPlan,
): UndoPlan | undefined {
  const flowName = flowOfChildName(subscription);
  const flow = flowName && catalog.get(flowName);
  return (flow ? subscriptionsIn(flow, catalog) : [])
    .flatMap((step) => routesOf(resolveSubscription(step, catalog).action))
    .map(({ undo }) => undo)
    .find((plan) => plan?.name === name && plan.undoes === undoes);
}

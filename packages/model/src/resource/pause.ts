import { stagesOf } from "../flow/expand.ts";
import { flowOf } from "../flow/flow.ts";
import { isSameStep, type Stage } from "../flow/stage.ts";
import { isFlow } from "../kinds/roles.ts";
import type { Catalog } from "./catalog.ts";
import { equalJson } from "./equal.ts";
import {
  type AnySubscription,
  type Flow,
  nameOf,
  type Resource,
  type ResourceName,
} from "./resource.ts";
import { channelOf } from "./subscription.ts";

/*
 * A pause is stored with the resource that the user named, and is not part of any policy. It
 * therefore needs no readiness handshake, leaves Ready as it is, and works while the actors are down.
 */

export interface Pause {
  readonly since: string;
  /** What to resume. */
  readonly of: ResourceName;
}

/** The pause that holds this Subscription: its own, its flow's or its Channel's. */
export function pauseOf(subscription: AnySubscription, catalog: Catalog): Pause | undefined {
  // A paused flow goes on hearing the events that it awaits, or they would fill a shared Broker.
  const isListener = subscription.kind === "Trigger" && subscription.spec.listen !== undefined;
  const flow = isListener ? undefined : flowOf(subscription);
  for (const name of [flow, channelOf(subscription), nameOf(subscription)]) {
    const holder = name && catalog.get(name);
    const since = holder?.pausedSince ?? holder?.pausedStages?.[subscription.metadata.name];
    if (name && since) return { since, of: name };
  }
  return undefined;
}

export function paused<R extends Resource>(resource: R, now: string): R {
  return { ...resource, pausedSince: resource.pausedSince ?? now };
}

export function resumed<R extends Resource>(resource: R): R {
  return { ...resource, pausedSince: undefined, pausedStages: undefined };
}

export function pausedAt(flow: Flow, chosen: readonly Stage[], now: string): Flow {
  const added = Object.fromEntries(chosen.map(({ subscription }) => [subscription, now]));
  return { ...flow, pausedStages: { ...added, ...flow.pausedStages } };
}

/** A pause of the whole flow becomes a pause of each of its other stages. */
export function resumedAt(flow: Flow, chosen: readonly Stage[], all: readonly Stage[]): Flow {
  const others = all
    .map(({ subscription }) => subscription)
    .filter((name) => !chosen.some(({ subscription }) => subscription === name));
  const pauses = others.map(
    (name) => [name, flow.pausedStages?.[name] ?? flow.pausedSince] as const,
  );
  return { ...flow, pausedSince: undefined, pausedStages: compact(pauses) };
}

/**
 * An edit resumes nothing. A paused step that it moves is paused in its new place, and its old
 * Subscription stays paused too: an entry goes on calling that step until it has been switched.
 */
export function keepPauses(before: Resource | undefined, after: Resource): Resource {
  const { pausedSince, pausedStages } = before ?? {};
  if (!pausedStages || !before || !isFlow(before) || !isFlow(after))
    return { ...after, pausedSince };
  if (equalJson(before.spec, after.spec)) return { ...after, pausedSince, pausedStages };

  const old = stagesOf(before);
  const isSame = (a: Stage, b: Stage): boolean => isSameStep(a, b, after.metadata.namespace);
  const moved = stagesOf(after)
    .filter(
      (stage) =>
        !old.some((each) => each.subscription === stage.subscription && isSame(each, stage)),
    )
    .map((stage) => {
      const earlier = old.find((each) => pausedStages[each.subscription] && isSame(each, stage));
      return [stage.subscription, earlier && pausedStages[earlier.subscription]] as const;
    });
  return { ...after, pausedSince, pausedStages: { ...compact(moved), ...pausedStages } };
}

function compact(
  pauses: readonly (readonly [subscription: string, since: string | undefined])[],
): Flow["pausedStages"] {
  const kept = pauses.filter((pause): pause is [string, string] => pause[1] !== undefined);
  return kept.length === 0 ? undefined : Object.fromEntries(kept);
}

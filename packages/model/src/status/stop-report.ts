import { subscriptionsIn } from "../flow/expand.ts";
import { isSubscription } from "../kinds/roles.ts";
import { originOf, subscriptionLayers } from "../policy/delivery.ts";
import { noReplyCauseOf } from "../policy/no-reply-cause.ts";
import { resolveSubscription } from "../policy/resolution.ts";
import type { Catalog } from "../resource/catalog.ts";
import type { AnySubscription, Resource } from "../resource/resource.ts";
import type { Stopped } from "./activity.ts";
import { stoppedIn } from "./delivering.ts";
import { partName } from "./readiness.ts";

/** `status.stopped`, as the gateway serves it. */
export interface StopReport extends Stopped {
  /** For a flow: where the events stopped, such as `step charge`. */
  readonly steps?: readonly string[];
  /** The last stop at a step that still has somewhere to reply to, and no `onNoReply`. */
  readonly lastUnplannedTime?: string;
  /** Why that step gave no reply, if it is an EventTransform. */
  readonly lastUnplannedCause?: string;
}

export function stopReportOf(resource: Resource, catalog: Catalog): StopReport | undefined {
  const total = stoppedIn(resource, catalog);
  if (total === undefined) return undefined;
  const stopping = subscriptionsIn(resource, catalog).filter((each) => stoppedIn(each, catalog));
  const lastTimeOf = (each: AnySubscription): string => stoppedIn(each, catalog)?.lastTime ?? "";
  const last = stopping
    .filter((each) => stopsByDefault(each, catalog))
    .toSorted((one, other) => Date.parse(lastTimeOf(one)) - Date.parse(lastTimeOf(other)))
    .at(-1);
  return {
    ...total,
    steps: isSubscription(resource) ? undefined : [...new Set(stopping.map(partName))],
    lastUnplannedTime: last && lastTimeOf(last),
    lastUnplannedCause: last && noReplyCauseOf(resolveSubscription(last, catalog).subscriber),
  };
}

function stopsByDefault(subscription: AnySubscription, catalog: Catalog): boolean {
  const { channel, reply } = resolveSubscription(subscription, catalog);
  const origin = originOf(subscriptionLayers(subscription, channel), "onNoReply");
  return reply !== undefined && origin === "default";
}

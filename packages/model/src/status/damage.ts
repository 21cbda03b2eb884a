import { subscriptionsIn } from "../flow/expand.ts";
import { isChannel } from "../kinds/roles.ts";
import type { Catalog } from "../resource/catalog.ts";
import type { Resource } from "../resource/resource.ts";
import { channelOf } from "../resource/subscription.ts";
import type { Damage } from "./activity.ts";
import type { Condition } from "./conditions.ts";

export const INTACT = "Intact";

/** Damage cannot be undone, so it is shown for this long and then taken to have been seen. */
const SHOWN_FOR_MS = 7 * 24 * 3_600_000;

/** A condition that is there only while False: one of the resource's channels had damaged files. */
export function intactOf(
  resource: Resource,
  catalog: Catalog & { damageOf(channel: Resource): Damage | undefined },
  nowMs: number,
): Condition | undefined {
  const channels = isChannel(resource)
    ? [resource]
    : subscriptionsIn(resource, catalog).flatMap((each) => catalog.get(channelOf(each)) ?? []);
  const damage = channels
    .flatMap((channel) => catalog.damageOf(channel) ?? [])
    .find(({ since }) => nowMs - Date.parse(since) < SHOWN_FOR_MS);
  if (damage === undefined) return undefined;
  const { message, since: lastTransitionTime } = damage;
  return {
    type: INTACT,
    status: "False",
    severity: "Info",
    reason: "Damaged",
    message,
    lastTransitionTime,
  };
}

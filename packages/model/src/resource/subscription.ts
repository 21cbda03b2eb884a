/** Reads the fields that every subscription has, wherever its kind keeps them in the spec. */

import type { TriggerFilters } from "@millrace/events/filter";
import type { ChannelKind, SubscriptionKind } from "../kinds/roles.ts";
import type { SubscriptionStatus } from "../kinds/subscription/status.ts";
import { traitsOf } from "../kinds/table.ts";
import type { TriggerStatus } from "../kinds/trigger/status.ts";
import type { Destination } from "../policy/spec.ts";
import type { Manifest, ResourceName } from "./resource.ts";

type SubscriptionManifest = Manifest<SubscriptionKind>;

export function channelOf({
  kind,
  metadata,
  spec,
}: SubscriptionManifest): ResourceName<ChannelKind> {
  const traits = traitsOf(kind);
  return {
    kind: traits.channelKind,
    namespace: metadata.namespace,
    name: traits.channelName(spec),
  };
}

/** The `reply` in the spec. A Trigger has none, because its replies go back into its Broker. */
export function replyDestinationOf({ kind, spec }: SubscriptionManifest): Destination | undefined {
  return traitsOf(kind).reply(spec);
}

/** Undefined for a kind that cannot filter. */
export function filtersOf({ kind, spec }: SubscriptionManifest): TriggerFilters | undefined {
  return traitsOf(kind).filters(spec);
}

/** Where a subscription's destinations resolved to. Knative's two kinds keep that in different places. */
export function urisOf(
  status: (SubscriptionStatus & TriggerStatus) | undefined,
): NonNullable<SubscriptionStatus["physicalSubscription"]> {
  const { physicalSubscription, subscriberUri, deadLetterSinkUri } = status ?? {};
  return physicalSubscription ?? { subscriberUri, deadLetterSinkUri };
}

import { type ChannelKind, isSubscription } from "../../kinds/roles.ts";
import { traitsOf } from "../../kinds/table.ts";
import type { Manifest, ResourceName } from "../../resource/resource.ts";
import { channelOf } from "../../resource/subscription.ts";
import type { FieldPath } from "../diagnostics/finding.ts";

interface PlacedChannel {
  /** The path of the field, below `spec`. */
  readonly path: FieldPath;
  readonly channel: ResourceName<ChannelKind>;
}

/** The Channels and Brokers whose events a manifest reads: its own, or those of its `waitFor`s. */
export function channelsReadBy(manifest: Manifest): PlacedChannel[] {
  if (isSubscription(manifest)) {
    return [{ path: traitsOf(manifest.kind).channelField, channel: channelOf(manifest) }];
  }
  if (manifest.kind !== "Sequence") return [];
  const { namespace } = manifest.metadata;
  return manifest.spec.steps.flatMap(({ waitFor }, index): PlacedChannel[] => {
    if (waitFor === undefined) return [];
    const path = ["steps", index, "waitFor", "broker"];
    return [{ path, channel: { kind: "Broker", namespace, name: waitFor.broker } }];
  });
}

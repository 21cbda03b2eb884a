import { keyOf } from "../../resource/catalog.ts";
import { type Manifest, nameOf, type ResourceName } from "../../resource/resource.ts";
import { channelOf } from "../../resource/subscription.ts";
import { isSubscription } from "../roles.ts";

/** A `waitFor` counts, since its flow makes a Trigger for it. */
function channelsReadBy(manifest: Manifest): ResourceName[] {
  if (isSubscription(manifest)) return [channelOf(manifest)];
  if (manifest.kind !== "Sequence") return [];
  const { namespace } = manifest.metadata;
  return manifest.spec.steps.flatMap(({ waitFor }) =>
    waitFor ? [{ kind: "Broker" as const, namespace, name: waitFor.broker }] : [],
  );
}

/** Those of `candidates` that are Brokers, and that nothing among `others` reads. */
export function idleBrokers<T extends { readonly manifest: Manifest }>(
  candidates: readonly T[],
  others: readonly Manifest[],
): T[] {
  const named = new Set(others.flatMap(channelsReadBy).map(keyOf));
  return candidates.filter(
    ({ manifest }) => manifest.kind === "Broker" && !named.has(keyOf(nameOf(manifest))),
  );
}

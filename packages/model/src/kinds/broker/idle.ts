import { keyOf } from "../../resource/catalog.ts";
import { type Manifest, nameOf } from "../../resource/resource.ts";
import { channelOf } from "../../resource/subscription.ts";
import { isSubscription } from "../roles.ts";

/** Those of `candidates` that are Brokers, and that no Trigger among `others` names. */
export function idleBrokers<T extends { readonly manifest: Manifest }>(
  candidates: readonly T[],
  others: readonly Manifest[],
): T[] {
  const named = new Set(others.filter(isSubscription).map((each) => keyOf(channelOf(each))));
  return candidates.filter(
    ({ manifest }) => manifest.kind === "Broker" && !named.has(keyOf(nameOf(manifest))),
  );
}

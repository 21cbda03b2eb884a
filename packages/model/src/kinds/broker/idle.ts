import { channelsReadBy } from "../../manifest/destination/channels-read.ts";
import { keyOf } from "../../resource/catalog.ts";
import { type Manifest, nameOf } from "../../resource/resource.ts";

/** Those of `candidates` that are Brokers, and that nothing among `others` reads. */
export function idleBrokers<T extends { readonly manifest: Manifest }>(
  candidates: readonly T[],
  others: readonly Manifest[],
): T[] {
  const named = new Set(others.flatMap(channelsReadBy).map(({ channel }) => keyOf(channel)));
  return candidates.filter(
    ({ manifest }) => manifest.kind === "Broker" && !named.has(keyOf(nameOf(manifest))),
  );
}

import { flowExpansionOf } from "../kinds/expansion-table.ts";
import { isFlow } from "../kinds/roles.ts";
import { equalJson } from "./equal.ts";
import { indexedSinceAfter } from "./history.ts";
import { keepPauses } from "./pause.ts";
import type { Manifest, Resource } from "./resource.ts";

/** The resource that storing `manifest` over `previous` gives. */
export function revise(
  previous: Resource | undefined,
  manifest: Manifest,
  birth: { readonly uid: string; readonly now: string },
): Resource {
  const { name, namespace, labels, annotations } = manifest.metadata;
  const { uid, now: creationTimestamp } = birth;
  const kept = previous?.metadata ?? { uid, generation: 0, creationTimestamp };
  const generation = kept.generation + (equalJson(previous?.spec, manifest.spec) ? 0 : 1);
  const metadata = Object.assign({ name, namespace }, kept, { labels, annotations, generation });
  const positions =
    previous && isFlow(previous) && isFlow(manifest) && generation > kept.generation
      ? flowExpansionOf(previous.kind).positionsAfter(previous, manifest, generation)
      : previous?.positions;
  const indexedSince = indexedSinceAfter(previous, manifest, birth.now);
  return keepPauses(previous, { ...manifest, metadata, positions, indexedSince });
}

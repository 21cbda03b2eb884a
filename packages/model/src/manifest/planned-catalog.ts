import { channelManifest } from "../flow/child-manifests.ts";
import { stagesOf } from "../flow/expand.ts";
import { flowOf } from "../flow/flow.ts";
import { isParent } from "../kinds/roles.ts";
import { ALL_KINDS, type Kind } from "../kinds/table.ts";
import { type Catalog, keyOf } from "../resource/catalog.ts";
import { type Manifest, nameOf, type Resource, type ResourceName } from "../resource/resource.ts";
import { revise } from "../resource/revise.ts";
import type { Settings } from "../settings.ts";

/** What an apply would start from. */
export interface Stored {
  readonly settings: Settings;
  list(kind: Kind): readonly Resource[];
}

/** No lookup depends on these, and nothing that is planned is ever stored. */
const BIRTH = { uid: "planned", now: "" };

/** The specs as they would be after storing `manifests` and deleting `pruned`. It has no status. */
export function plannedCatalog(
  stored: Stored,
  manifests: readonly Manifest[],
  pruned: readonly ResourceName[],
): Catalog {
  const gone = new Set(pruned.map(keyOf));
  const byKey = new Map(
    ALL_KINDS.flatMap((kind) => stored.list(kind))
      .filter((resource) => !gone.has(keyOf(flowOf(resource) ?? nameOf(resource))))
      .map((resource) => [keyOf(nameOf(resource)), resource]),
  );

  function store(manifest: Manifest): void {
    const key = keyOf(nameOf(manifest));
    const resource = revise(byKey.get(key), manifest, BIRTH);
    byKey.set(key, resource);
    if (!isParent(resource)) return;
    // A Subscription or a `ref` may name one of the Channels that the coordinator will make.
    for (const { channel } of stagesOf(resource)) store(channelManifest(resource, channel));
  }
  for (const manifest of manifests) store(manifest);

  return {
    settings: stored.settings,
    edition: {},
    get: <K extends Kind>(name: ResourceName<K>) =>
      byKey.get(keyOf(name)) as Resource<K> | undefined,
    list: <K extends Kind>(kind: K) =>
      [...byKey.values()].filter((resource) => resource.kind === kind) as Resource<K>[],
    recordOf: () => undefined,
    activityOf: () => undefined,
    isDeleted: () => false,
  };
}

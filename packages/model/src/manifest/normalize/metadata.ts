import type { ManifestMetadata } from "../../resource/resource.ts";
import type { WrittenMetadata } from "../schema/metadata.ts";

/** Sorted, so that reordering a file changes nothing that is stored. */
export function sortedByKey<T>(
  record: Readonly<Record<string, T>> | undefined,
): Record<string, T> | undefined {
  const entries = Object.entries(record ?? {});
  if (entries.length === 0) return undefined;
  return Object.fromEntries(entries.toSorted(([one], [other]) => (one < other ? -1 : 1)));
}

export function normalizeMetadata(
  written: WrittenMetadata,
  defaultNamespace: string,
): ManifestMetadata {
  return {
    name: written.name,
    namespace: written.namespace ?? defaultNamespace,
    labels: sortedByKey(written.labels),
    annotations: sortedByKey(written.annotations),
  };
}

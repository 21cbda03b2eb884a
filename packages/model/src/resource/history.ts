import { flowOf } from "../flow/flow.ts";
import { parseDuration } from "../text/duration.ts";
import type { Catalog } from "./catalog.ts";
import type { HistorySpec } from "./history-spec.ts";
import type { AnyChannel, Manifest, Resource } from "./resource.ts";

/** What history keeps of one channel's events. */
export interface HistoryPolicy {
  /** Zero if it keeps none. */
  readonly keepMs: number;
  /** The paths in the data that the index holds. */
  readonly index: readonly string[];
}

export function historySpecOf({ spec }: Manifest | Resource): HistorySpec | undefined {
  return "history" in spec ? spec.history : undefined;
}

/** The resource whose `spec.history` applies to a channel: its flow or source, or else itself. */
export function homeOf(channel: AnyChannel, catalog: Catalog): Resource {
  const parent = flowOf(channel);
  return (parent && catalog.get(parent)) ?? channel;
}

export function historyPolicyOf(home: Resource | undefined, { settings }: Catalog): HistoryPolicy {
  const { keep, index = [] } = (home && historySpecOf(home)) ?? {};
  const keepMs = (keep === undefined ? undefined : parseDuration(keep)) ?? settings.historyMs;
  return { keepMs, index };
}

/** The `indexedSince` of the resource that storing `manifest` over `previous` gives. */
export function indexedSinceAfter(
  previous: Resource | undefined,
  manifest: Manifest,
  now: string,
): Resource["indexedSince"] {
  if (previous === undefined) return undefined;
  const before = historySpecOf(previous)?.index ?? [];
  const added = (historySpecOf(manifest)?.index ?? []).flatMap((path) => {
    const since = before.includes(path) ? previous.indexedSince?.[path] : now;
    return since === undefined ? [] : [[path, since] as const];
  });
  return added.length > 0 ? Object.fromEntries(added) : undefined;
}

import { flowOf } from "../flow/flow.ts";
import { parseDuration } from "../text/duration.ts";
import { allChannels, type Catalog, perEdition } from "./catalog.ts";
import type { HistorySpec } from "./history-spec.ts";
import { type AnyChannel, displayName, type Manifest, nameOf, type Resource } from "./resource.ts";
import { ownerOfStreamId } from "./stream-id.ts";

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
  return { keepMs: settings.historyOff === undefined ? keepMs : 0, index };
}

/** For a resource that keeps no history. */
export function whyHistoryIsOff(home: Resource, { settings }: Catalog): string {
  if (settings.historyOff) return settings.historyOff;
  return historySpecOf(home)?.keep === undefined
    ? "history is off (--history 0)"
    : `${displayName(nameOf(home))} keeps no history, as its history.keep is 0`;
}

const policiesByStream = perEdition((catalog) => {
  const entries = allChannels(catalog).map(
    (channel) =>
      [channel.metadata.uid, historyPolicyOf(homeOf(channel, catalog), catalog)] as const,
  );
  return new Map(entries);
});

/** The policy for one of a channel's streams. For one that is not known, it is the mesh's. */
export function historyOfStream(streamId: string, catalog: Catalog): HistoryPolicy {
  const known = policiesByStream(catalog).get(ownerOfStreamId(streamId));
  return known ?? historyPolicyOf(undefined, catalog);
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

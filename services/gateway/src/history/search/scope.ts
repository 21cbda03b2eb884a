import { mayUseNamespace } from "@millrace/api";
import {
  type AnyChannel,
  allChannels,
  entryOf,
  flowOf,
  isChannel,
  isSubscription,
  ownerOfStreamId,
} from "@millrace/model";
import type { RecordedReader, Store } from "@millrace/store";
import { type CallerScope, mustGet } from "../../resources/read/lookup.ts";
import { readersOf } from "../../resources/read/readers.ts";

/** Where a search looks. */
export interface SearchScope {
  /** The streams to look in. A Broker's second stream holds only copies, and is left out. */
  readonly streams: readonly string[];
  /** Those of them through which every run in the scope has come. */
  readonly entries: readonly string[];
  /** Set if only some of the streams' messages are in the scope. */
  readonly subjects?: readonly string[];
  /** Whether a run that has come to this reader is in the scope. */
  includes(reader: Pick<RecordedReader, "uid" | "stream">): boolean;
}

export function searchScopeOf(store: Store, scope: CallerScope): SearchScope {
  const { kind, namespace, name } = scope;
  const { resources } = store;
  if (kind === undefined || namespace === undefined || name === undefined) {
    const channels = allChannels(resources)
      .filter(({ metadata }) => namespace === undefined || metadata.namespace === namespace)
      .filter(({ metadata }) => mayUseNamespace(scope, metadata.namespace));
    return ofChannels(channels.map(uidOf), channels.filter(isEntry).map(uidOf));
  }

  const resource = mustGet(resources, { kind, namespace, name });
  if (isChannel(resource)) return ofChannels([uidOf(resource)], [uidOf(resource)]);
  const readers = readersOf(store, resource);
  const streams = [...new Set(readers.map(({ channelUid }) => channelUid))];
  if (!isSubscription(resource)) return ofChannels(streams, streams.slice(0, 1));
  return {
    streams,
    entries: streams,
    subjects: readers.flatMap(({ addresses, replays }) => [...addresses, replays]),
    includes: ({ uid }) => uid === resource.metadata.uid,
  };
}

function ofChannels(uids: readonly string[], entries: readonly string[]): SearchScope {
  const all = new Set(uids);
  return { streams: uids, entries, includes: ({ stream }) => all.has(ownerOfStreamId(stream)) };
}

function uidOf({ metadata }: AnyChannel): string {
  return metadata.uid;
}

function isEntry(channel: AnyChannel): boolean {
  const flow = flowOf(channel);
  return flow === undefined || entryOf(flow).name === channel.metadata.name;
}

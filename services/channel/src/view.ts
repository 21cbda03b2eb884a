import {
  type Catalog,
  channelDelivery,
  type Floor,
  type Lookup,
  type Resource,
  type ResourceName,
  type Revision,
  resolveDestination,
  type StatusRecord,
  subscriptionsOf,
} from "@millrace/model";
import type { StreamState } from "@millrace/store";

/** What is stored about one Channel. */
export interface StoredChannel {
  readonly channel: Resource<"Channel">;
  readonly record: StatusRecord<"Channel"> | undefined;
  readonly subscriptions: readonly Resource<"Subscription">[];
  readonly sink: Lookup | undefined;
  /** By Subscription uid. */
  readonly floors: ReadonlyMap<string, Floor>;
  isDeleted(uid: string): boolean;
}

export interface ChannelView extends StoredChannel {
  readonly stream: StreamState;
  /** By Subscription uid, the revision of the policy that each consumer carries. */
  readonly consumers: ReadonlyMap<string, Revision | undefined>;
}

export function storedChannel(
  name: ResourceName<"Channel">,
  catalog: Catalog,
  allFloors: readonly Floor[],
): StoredChannel | undefined {
  const channel = catalog.get(name);
  if (channel === undefined) return undefined;

  const { deadLetterSink } = channelDelivery(channel);
  const floors = allFloors.filter(({ channelUid }) => channelUid === channel.metadata.uid);
  return {
    channel,
    record: catalog.recordOf(channel),
    subscriptions: subscriptionsOf(catalog, name),
    sink: deadLetterSink && resolveDestination(deadLetterSink, name.namespace, catalog),
    floors: new Map(floors.map((floor) => [floor.revision.uid, floor])),
    isDeleted: (uid) => catalog.isDeleted(uid),
  };
}

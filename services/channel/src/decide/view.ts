import {
  type AnyChannel,
  type AnySubscription,
  type Binding,
  type Catalog,
  type ChannelKind,
  channelDelivery,
  type Lookup,
  type ResourceName,
  type Revision,
  resolveSink,
  type StatusRecord,
  streamIdOf,
  subscriptionsOf,
} from "@millrace/model";
import type { StreamState } from "@millrace/store";

/** What is stored about one Channel or Broker. */
export interface StoredChannel {
  readonly channel: AnyChannel;
  readonly record: StatusRecord<ChannelKind> | undefined;
  readonly subscriptions: readonly AnySubscription[];
  /** The result of resolving the Channel's own dead-letter sink, if it has one. */
  readonly sink: Lookup | undefined;
  /** By Subscription uid. */
  readonly bindings: ReadonlyMap<string, Binding>;
  /** The binding of a Broker's router. */
  readonly routerBinding: Binding | undefined;
  isDeleted(uid: string): boolean;
}

/** All that a decision reads: the stored resources, and the state of the streams in JetStream. */
export interface ChannelView extends StoredChannel {
  /** The stream's state. A Broker has two streams, and the one further from open counts. */
  readonly stream: StreamState;
  readonly hasRouter: boolean;
  /** A stream lacks its retention consumer, or must give it up to make room for a reader. */
  readonly isRetentionOutdated: boolean;
  /** By Subscription uid, what JetStream has refused during this turn. */
  readonly refusals?: ReadonlyMap<string, string>;
  /** By Subscription uid, the revision of the policy that each consumer carries. */
  readonly consumers: ReadonlyMap<string, Revision | undefined>;
}

export function storedChannel(
  name: ResourceName<ChannelKind>,
  catalog: Catalog,
  allBindings: readonly Binding[],
): StoredChannel | undefined {
  const channel = catalog.get(name);
  if (channel === undefined) return undefined;

  const { deadLetterSink } = channelDelivery(channel);
  const bindings = allBindings.filter(({ channelUid }) => channelUid === streamIdOf(channel));
  return {
    channel,
    record: catalog.recordOf(channel),
    subscriptions: subscriptionsOf(catalog, name),
    sink: deadLetterSink && resolveSink(deadLetterSink, name.namespace, catalog),
    bindings: new Map(bindings.map((binding) => [binding.revision.uid, binding])),
    routerBinding: allBindings.find(({ revision }) => revision.uid === channel.metadata.uid),
    isDeleted: (uid) => catalog.isDeleted(uid),
  };
}

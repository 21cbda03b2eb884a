import { CHANNEL_KINDS, SUBSCRIPTION_KINDS } from "../kinds/roles.ts";
import type { Kind } from "../kinds/table.ts";
import type { Settings } from "../settings.ts";
import type { Activity } from "../status/activity.ts";
import type { StatusRecord } from "../status/record.ts";
import { parseDuration } from "../text/duration.ts";
import type { AnyChannel, AnySubscription, Resource, ResourceName } from "./resource.ts";
import { channelOf } from "./subscription.ts";

/** Everything that is stored about resources, as it all stood at one instant. */
export interface Catalog {
  readonly settings: Settings;
  /** A cache key: it is replaced by a new object whenever a spec or a setting changes. */
  readonly edition: object;
  get<K extends Kind>(name: ResourceName<K>): Resource<K> | undefined;
  list<K extends Kind>(kind: K): readonly Resource<K>[];
  recordOf<K extends Kind>(resource: Resource<K>): StatusRecord<K> | undefined;
  activityOf(subscription: Resource): Activity | undefined;
  /**
   * Whether the deletion of this uid has been recorded. Data is destroyed only when it has, and
   * never merely because a resource seems to be missing.
   */
  isDeleted(uid: string): boolean;
}

/** Caches a value that depends only on specs and settings, until one of those changes. */
export function perEdition<T>(derive: (catalog: Catalog) => T): (catalog: Catalog) => T {
  const known = new WeakMap<object, T>();
  return (catalog) => {
    const value = known.get(catalog.edition) ?? derive(catalog);
    known.set(catalog.edition, value);
    return value;
  };
}

/** Groups resources under the name of something that each may belong to. */
export function groupBy<R extends Resource>(
  resources: readonly R[],
  ownerOf: (resource: R) => ResourceName | undefined,
): (owner: ResourceName) => readonly R[] {
  const groups = new Map<string, R[]>();
  for (const resource of resources) {
    const owner = ownerOf(resource);
    if (owner === undefined) continue;
    const group = groups.get(keyOf(owner)) ?? [];
    groups.set(keyOf(owner), group);
    group.push(resource);
  }
  return (owner) => groups.get(keyOf(owner)) ?? [];
}

const subscriptionsByChannel = perEdition((catalog) =>
  groupBy(allSubscriptions(catalog), channelOf),
);

export function subscriptionsOf(
  catalog: Catalog,
  channel: ResourceName,
): readonly AnySubscription[] {
  return subscriptionsByChannel(catalog)(channel);
}

export function allSubscriptions(catalog: Catalog): AnySubscription[] {
  return SUBSCRIPTION_KINDS.flatMap((kind) => catalog.list(kind));
}

export function allChannels(catalog: Catalog): AnyChannel[] {
  return CHANNEL_KINDS.flatMap((kind) => catalog.list(kind));
}

/** How long JetStream remembers the ids in a channel's stream. */
export function dedupeWindowMsOf(channel: Resource | undefined, { settings }: Catalog): number {
  const own = channel?.kind === "Channel" ? channel.spec.dedupe : undefined;
  return (own === undefined ? undefined : parseDuration(own)) ?? settings.dedupeWindowMs;
}

export function sameName(a: ResourceName, b: ResourceName): boolean {
  return a.name === b.name && a.kind === b.kind && a.namespace === b.namespace;
}

/** A name as a map's key. */
export function keyOf({ kind, namespace, name }: ResourceName): string {
  return `${kind} ${namespace} ${name}`;
}

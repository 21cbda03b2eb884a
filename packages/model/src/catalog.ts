import type { Activity } from "./activity.ts";
import type { Kind, Resource, ResourceName } from "./resource.ts";
import type { Settings } from "./settings.ts";
import type { StatusRecord } from "./status.ts";

/** Everything that is stored about resources, as it all stood at one instant. */
export interface Catalog {
  readonly settings: Settings;
  get<K extends Kind>(name: ResourceName<K>): Resource<K> | undefined;
  list<K extends Kind>(kind: K): readonly Resource<K>[];
  recordOf<K extends Kind>(resource: Resource<K>): StatusRecord<K> | undefined;
  activityOf(subscription: Resource): Activity | undefined;
  /** Data is destroyed only on this word, never because a resource seems to be missing. */
  isDeleted(uid: string): boolean;
}

export function channelOf({ metadata, spec }: Resource<"Subscription">): ResourceName<"Channel"> {
  return { kind: "Channel", namespace: metadata.namespace, name: spec.channel.name };
}

export function subscriptionsOf(
  catalog: Catalog,
  channel: ResourceName,
): Resource<"Subscription">[] {
  return catalog
    .list("Subscription")
    .filter(
      ({ metadata, spec }) =>
        spec.channel.name === channel.name && metadata.namespace === channel.namespace,
    );
}

export function sameName(a: ResourceName, b: ResourceName): boolean {
  return a.name === b.name && a.kind === b.kind && a.namespace === b.namespace;
}

/** Resources in the one form that is stored. Manifests are normalized to it on the way in. */

import type { ChannelKind, FlowKind, ParentKind, SubscriptionKind } from "../kinds/roles.ts";
import type { Kind, SpecOf } from "../kinds/table.ts";
import type { DeliverySpec } from "../policy/spec.ts";

export interface ManifestMetadata {
  readonly name: string;
  readonly namespace: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
}

export interface OwnerReference {
  readonly apiVersion: string;
  readonly kind: ParentKind;
  readonly name: string;
  readonly uid: string;
  readonly controller: true;
}

export interface Metadata extends ManifestMetadata {
  readonly uid: string;
  /** Rises only when `spec` changes. */
  readonly generation: number;
  readonly creationTimestamp: string;
  /** Set once deletion is asked for. The resource stays until its actor has retired it. */
  readonly deletionTimestamp?: string;
  /** Zero when the deletion is forced: undelivered events are then discarded. */
  readonly deletionGracePeriodSeconds?: 0;
  readonly ownerReferences?: readonly [OwnerReference];
}

type Shaped<K extends Kind, M> = K extends Kind
  ? {
      readonly apiVersion: string;
      readonly kind: K;
      readonly metadata: M;
      readonly spec: SpecOf<K>;
    }
  : never;

/** A resource as the user asks for it, without the metadata that the server adds. */
export type Manifest<K extends Kind = Kind> = Shaped<K, ManifestMetadata>;

/** A resource as it is stored. */
export type Resource<K extends Kind = Kind> = Shaped<K, Metadata> & Bookkeeping;

/** Stored with a resource, and never shown. */
interface Bookkeeping {
  /** On a flow that has been edited: the position of each step or branch. See `positionsOf`. */
  readonly positions?: readonly string[];
  /** On a flow's Subscription. */
  readonly part?: Part;
  /** When the whole resource was paused. */
  readonly pausedSince?: string;
  /** On a flow: when each of its Subscriptions, by name, was paused on its own. */
  readonly pausedStages?: Readonly<Record<string, string>>;
  /** For each path that an edit added to `history.index`, when. Earlier events are not indexed. */
  readonly indexedSince?: Readonly<Record<string, string>>;
}

/**
 * A Subscription's place in its flow. It is stored with the Subscription, so that the Subscription
 * can finish its waiting events after an edit has removed its step from the flow's spec.
 */
export interface Part {
  readonly role: "step" | "filter" | "branch" | "sink";
  /** The index of its step or branch. */
  readonly index: number;
  /** The name of its step or branch, or else the index. */
  readonly label: string;
  /** What the step or branch itself sets. */
  readonly delivery: DeliverySpec | undefined;
  /** The flow's Channel that it passes events on to. */
  readonly feeds?: string;
  /** It waits, or did so before an edit. Its Channel then has a stream of scheduled events. */
  readonly schedules?: true;
  /** Its replies go to the flow's `reply`. */
  readonly endsFlow: boolean;
  /**
   * Set once an edit has removed the step: the last sequence number, in the flow's entry Channel,
   * of an event that may still reach it.
   */
  readonly cutoff?: number;
  /**
   * Makes every edit of the flow rewrite the Subscription. A stale coordinator that is still
   * writing an earlier generation then loses its compare-and-set.
   */
  readonly flowGeneration?: number;
}

export type AnyChannel = Resource<ChannelKind>;
export type AnySubscription = Resource<SubscriptionKind>;
export type Flow = Resource<FlowKind>;
export type Parent = Resource<ParentKind>;

/** Names a resource, whichever uid holds that name now. */
export interface ResourceName<K extends Kind = Kind> {
  readonly kind: K;
  readonly namespace: string;
  readonly name: string;
}

export function nameOf<K extends Kind>(resource: {
  readonly kind: K;
  readonly metadata: ManifestMetadata;
}): ResourceName<K> {
  const { namespace, name } = resource.metadata;
  return { kind: resource.kind, namespace, name };
}

/** As commands and messages spell it: `sequence/orders`. */
export function displayName({ kind, name }: Pick<ResourceName, "kind" | "name">): string {
  return `${kind.toLowerCase()}/${name}`;
}

export function ownerOf({ metadata }: Resource): OwnerReference | undefined {
  return metadata.ownerReferences?.[0];
}

export function isRetiring({ metadata }: Resource): boolean {
  return metadata.deletionTimestamp !== undefined;
}

export function isForced({ metadata }: Resource): boolean {
  return metadata.deletionGracePeriodSeconds === 0;
}

/** Asks for deletion. Asking again can only add force. */
export function retire<R extends Resource>(resource: R, now: string, force: boolean): R {
  const { deletionTimestamp = now } = resource.metadata;
  const forced = force ? { deletionGracePeriodSeconds: 0 } : {};
  return { ...resource, metadata: { ...resource.metadata, deletionTimestamp, ...forced } };
}

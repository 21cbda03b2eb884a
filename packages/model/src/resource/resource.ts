/** What users write, in the one spelling that is stored: manifests are converted on the way in. */

import type { TriggerFilters } from "@millrace/events/filter";

/** A Broker is a channel that routes, and a Trigger is a subscription with filters. */
export type ChannelKind = "Channel" | "Broker";
export type SubscriptionKind = "Subscription" | "Trigger";

/** These run as child Channels and Subscriptions, which the coordinator keeps. */
export type ParentKind = "Sequence" | "Parallel" | "PingSource";

export type Kind = ChannelKind | SubscriptionKind | ParentKind | "Endpoint";

/** Without a `kind` it names a Service, which is looked up as an Endpoint. */
export interface Reference {
  readonly apiVersion?: string;
  /** A {@link Kind} that accepts events. Any other, such as "Service", stands for an Endpoint. */
  readonly kind?: string;
  readonly name: string;
  readonly namespace?: string;
}

/** Has `ref`, `uri` or both. A lone `uri` is absolute, and one beside a `ref` is relative. */
export interface Destination {
  readonly ref?: Reference;
  readonly uri?: string;
  /** Authorities to trust beside the usual ones, as PEM. */
  readonly CACerts?: string;
}

export type OnNoReply = "stop" | "continue" | "wrap" | "fail";

/** Durations keep the spelling they were written in. */
export interface DeliverySpec {
  readonly retry?: number;
  readonly retryFor?: string;
  readonly backoffPolicy?: "exponential" | "linear";
  readonly backoffDelay?: string;
  readonly backoffMax?: string;
  readonly timeout?: string;
  readonly retryAfterMax?: string;
  readonly format?: "binary" | "json";
  readonly deadLetterSink?: Destination;
  readonly onNoReply?: OnNoReply;
  readonly concurrency?: number;
  /** Calls per second. */
  readonly rateLimit?: number;
  readonly ordered?: boolean;
}

export interface ChannelTemplate {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly spec?: { readonly delivery?: DeliverySpec };
}

export interface ChannelSpec {
  readonly channelTemplate?: ChannelTemplate;
  readonly delivery?: DeliverySpec;
}

export interface SubscriptionSpec {
  readonly channel: {
    readonly apiVersion: string;
    readonly kind: "Channel";
    readonly name: string;
  };
  readonly subscriber: Destination;
  readonly reply?: Destination;
  readonly delivery?: DeliverySpec;
}

export interface BrokerSpec {
  readonly delivery?: DeliverySpec;
}

export interface TriggerSpec extends TriggerFilters {
  readonly broker: string;
  readonly subscriber: Destination;
  readonly delivery?: DeliverySpec;
}

export interface Step extends Destination {
  readonly name?: string;
  readonly delivery?: DeliverySpec;
}

export interface Branch {
  readonly name?: string;
  readonly filter?: Destination;
  readonly subscriber: Destination;
  readonly reply?: Destination;
  readonly delivery?: DeliverySpec;
}

export interface FlowSpec {
  readonly channelTemplate?: ChannelTemplate;
  readonly reply?: Destination;
  readonly delivery?: DeliverySpec;
}

export interface SequenceSpec extends FlowSpec {
  readonly steps: readonly Step[];
}

export interface ParallelSpec extends FlowSpec {
  readonly branches: readonly Branch[];
}

/** Has `data`, `dataBase64` or neither. */
export interface PingSourceSpec {
  readonly schedule: string;
  readonly timezone?: string;
  readonly contentType?: string;
  readonly data?: string;
  readonly dataBase64?: string;
  readonly ceOverrides?: { readonly extensions: Readonly<Record<string, string>> };
  readonly sink: Destination;
}

/** Plain text, or the content of a file in `--secrets`. */
export type HeaderSource = string | { readonly secret: string; readonly prefix?: string };

export interface EndpointSpec {
  readonly url: string;
  readonly headers?: Readonly<Record<string, HeaderSource>>;
  /** The name of the secret that signs each call, as Standard Webhooks describes. */
  readonly signingSecret?: string;
}

interface Specs {
  Channel: ChannelSpec;
  Subscription: SubscriptionSpec;
  Broker: BrokerSpec;
  Trigger: TriggerSpec;
  Sequence: SequenceSpec;
  Parallel: ParallelSpec;
  PingSource: PingSourceSpec;
  Endpoint: EndpointSpec;
}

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
  ? { readonly apiVersion: string; readonly kind: K; readonly metadata: M; readonly spec: Specs[K] }
  : never;

/** A resource as it is asked for. */
export type Manifest<K extends Kind = Kind> = Shaped<K, ManifestMetadata>;

/** A resource as it is stored. */
export type Resource<K extends Kind = Kind> = Shaped<K, Metadata> & Bookkeeping;

/** Stored with a resource, and never shown. */
interface Bookkeeping {
  /** On a flow that has been edited: how the names of its children end. */
  readonly positions?: readonly string[];
  /** On a flow's Subscription. */
  readonly part?: Part;
  /** When the whole of it was paused. */
  readonly pausedSince?: string;
  /** On a flow: when each of its Subscriptions, by name, was paused on its own. */
  readonly pausedStages?: Readonly<Record<string, string>>;
}

/** A Subscription's place in its flow: enough to go on after an edit has taken that place away. */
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
  /** Its replies go to the flow's `reply`. */
  readonly endsFlow: boolean;
  /** Once it is out of the flow: the last sequence at the entry that can still concern it. */
  readonly cutoff?: number;
  /** Makes every edit rewrite it, so that a stale coordinator's write of an earlier one fails. */
  readonly flowGeneration?: number;
}

export type AnyChannel = Resource<ChannelKind>;
export type AnySubscription = Resource<SubscriptionKind>;
export type Flow = Resource<"Sequence" | "Parallel">;
export type PingSource = Resource<"PingSource">;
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

export function isFlow<R extends { readonly kind: Kind }>(
  resource: R,
): resource is R & { readonly kind: Flow["kind"] } {
  return resource.kind === "Sequence" || resource.kind === "Parallel";
}

export function isParent<R extends { readonly kind: Kind }>(
  resource: R,
): resource is R & { readonly kind: ParentKind } {
  return isFlow(resource) || resource.kind === "PingSource";
}

export function isChannel<R extends { readonly kind: Kind }>(
  resource: R,
): resource is R & { readonly kind: ChannelKind } {
  return resource.kind === "Channel" || resource.kind === "Broker";
}

export function isSubscription<R extends { readonly kind: Kind }>(
  resource: R,
): resource is R & { readonly kind: SubscriptionKind } {
  return resource.kind === "Subscription" || resource.kind === "Trigger";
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

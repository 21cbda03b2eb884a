/** What a kind declares about itself, in the `traits.ts` of its folder. */

import type { TriggerFilters } from "@millrace/events/filter";
import type { DeliveryOrigin, DeliverySpec, Destination } from "../policy/spec.ts";

interface CommonTraits<Spec> {
  /** The API group in its `apiVersion`. */
  readonly group: string;
  /** The version in its `apiVersion`, if that is not `v1`. */
  readonly version?: string;
  /** Abbreviations that the command and kubectl accept. */
  readonly shortNames: readonly string[];
  /** Other kinds that manifests may name, and that are stored as this one, with their short names. */
  readonly aliases?: Readonly<Record<string, readonly string[]>>;
  /** The files in `--secrets` that a spec names. */
  secrets?(spec: Spec): string[];
}

/** A kind that stores events in a stream, for subscriptions to read. */
export interface ChannelTraits<Spec, SubscriptionKind> extends CommonTraits<Spec> {
  readonly role: "channel";
  /** The kind that subscribes to it. */
  readonly subscriptionKind: SubscriptionKind;
  /**
   * Whether it has two streams. A router then reads the first, and copies each event into the
   * second, once for every subscription whose filters match.
   */
  readonly hasRouter: boolean;
  /** How `describe` names it as the origin of an inherited delivery setting. */
  readonly deliveryOrigin: DeliveryOrigin;
  /** The delivery settings that its subscriptions inherit. */
  delivery(spec: Spec): DeliverySpec;
}

/** A kind that reads one channel through a JetStream consumer, and delivers to a subscriber. */
export interface SubscriptionTraits<Spec, ChannelKind> extends CommonTraits<Spec> {
  readonly role: "subscription";
  /** The kind that it subscribes to. */
  readonly channelKind: ChannelKind;
  /** The path, below `spec`, of the field that names its channel. */
  readonly channelField: readonly string[];
  /** Whether replies go back into its own channel. The subscriber then need not reply at all. */
  readonly repliesToChannel: boolean;
  /** How `describe` names it as the origin of a delivery setting. */
  readonly deliveryOrigin: DeliveryOrigin;
  channelName(spec: Spec): string;
  reply(spec: Spec): Destination | undefined;
  /** Undefined if the kind cannot filter. */
  filters(spec: Spec): TriggerFilters | undefined;
}

/** A kind that runs as child Channels and Subscriptions, which the coordinator creates. */
interface ParentTraits<Spec> extends CommonTraits<Spec> {
  /** Appended to its name, this names the child Channel that its events enter first. */
  readonly entrySuffix: string;
  /** Matches the end of every child's name. Users may not give such names to their own resources. */
  readonly childSuffix: RegExp;
}

/** A parent that accepts events at an address, and passes them through steps or branches. */
export interface FlowTraits<Spec> extends ParentTraits<Spec> {
  readonly role: "flow";
  /** The status of its conditions while a child is not ready. Knative's flows differ in this. */
  readonly unreadyStatus: "False" | "Unknown";
}

/** A parent that makes events itself, and sends them to one sink. No `ref` can name it. */
export interface SourceTraits<Spec> extends ParentTraits<Spec> {
  readonly role: "source";
  /** Whether it checks who sent each event. Ingress then refuses events for its child Channel. */
  readonly verifiesSenders?: true;
}

/** A kind that other resources only refer to. It has no actor, and holds no events. */
export interface PassiveTraits<Spec> extends CommonTraits<Spec> {
  readonly role: "passive";
  /** Where it passes events on to. It is Ready unless that cannot be resolved. */
  sink?(spec: Spec): Destination | undefined;
}

/** The kinds are parameters because they are computed from the table, which imports this file. */
export interface TraitsByRole<Spec, ChannelKind, SubscriptionKind> {
  channel: ChannelTraits<Spec, SubscriptionKind>;
  subscription: SubscriptionTraits<Spec, ChannelKind>;
  flow: FlowTraits<Spec>;
  source: SourceTraits<Spec>;
  passive: PassiveTraits<Spec>;
}

/** The part that a kind plays in the mesh. Most code needs to know no more about a kind than this. */
export type Role = keyof TraitsByRole<unknown, unknown, unknown>;

import type { TriggerFilters } from "@millrace/events/filter";
import {
  type ChannelKind,
  type EndpointSpec,
  isChannel,
  isFlow,
  type Kind,
  type OnNoReply,
  type Part,
  type ResourceName,
  type SubscriptionKind,
} from "../resource/resource.ts";
import type { Revision } from "../resource/revision.ts";

/** What accepts events inside the mesh. */
export type Addressable = ResourceName<ChannelKind | "Sequence" | "Parallel">;

export function isAddressable<R extends { readonly kind: Kind }>(
  resource: R,
): resource is R & { readonly kind: Addressable["kind"] } {
  return isChannel(resource) || isFlow(resource);
}

/** It names secrets, and never holds one. */
export type Credentials = Pick<EndpointSpec, "headers" | "signingSecret">;

export type Target =
  | ({ readonly kind: "http"; readonly url: string; readonly caCerts?: string } & Credentials)
  | ({ readonly kind: "nats"; readonly subject: string } & Credentials)
  | {
      readonly kind: "mesh";
      readonly to: Addressable;
      /** On a Trigger's reply, which its Broker takes even while it drains for deletion. */
      readonly brokerUid?: string;
    };

export interface RetryPolicy {
  readonly retry: number;
  readonly backoffPolicy: "exponential" | "linear";
  readonly backoffDelayMs: number;
  readonly backoffMaxMs: number;
  readonly retryAfterMaxMs: number;
}

/** Each of these holds across replicas, so one replica makes all the calls. */
export interface FlowControl {
  readonly concurrency?: number;
  readonly rateLimit?: number;
  readonly ordered?: boolean;
}

export function hasFlowControl({ concurrency, rateLimit, ordered }: FlowControl): boolean {
  return concurrency !== undefined || rateLimit !== undefined || ordered === true;
}

export interface Route extends RetryPolicy, FlowControl {
  readonly kind: "route";
  readonly subscriber: Target;
  readonly reply?: Target;
  readonly deadLetterSink?: Target;
  readonly timeoutMs: number;
  readonly format: "binary" | "json";
  readonly onNoReply?: OnNoReply;
}

/** Nobody is called, and events wait in their channel. */
export interface Hold {
  readonly kind: "hold";
  readonly message: string;
}

/** All that a dispatcher needs. It rides in the metadata of the Subscription's consumer. */
export interface Policy {
  readonly revision: Revision;
  /** For a flow's child, as screens and logs show it: `sequence/orders` and `charge`. */
  readonly flow?: string;
  readonly step?: string;
  readonly role?: Part["role"];
  /** For a branch that was removed: events after this sequence are not for it. */
  readonly cutoff?: number;
  /** For a Trigger. */
  readonly filters?: TriggerFilters;
  readonly action: Route | Hold;
}

/** The oldest policy that a dispatcher may use for events that arrive from now on. */
export interface Binding {
  readonly revision: Revision;
  /** A Broker stands for its own router. */
  readonly subscription: ResourceName<SubscriptionKind | "Broker">;
  readonly channel: ResourceName<ChannelKind>;
  /** Names the stream that it reads. */
  readonly channelUid: string;
  /** A Trigger's, so that one read gives a router all of them. */
  readonly filters?: TriggerFilters;
  /** A router's. The floor's own writer makes it, so it needs no handshake. */
  readonly policy?: Policy;
  /** Why the policy at this floor holds events, if it does. */
  readonly hold?: string;
}

/** The path at which a gateway accepts events for it. */
export function ingressPath({ kind, namespace, name }: Addressable): string {
  return `/${kind.toLowerCase()}s/${namespace}/${name}`;
}

/** A path stands for that path on whichever gateway is asked. */
export function uriOf(target: Target): string {
  if (target.kind === "mesh") return ingressPath(target.to);
  return target.kind === "http" ? target.url : `nats:${target.subject}`;
}

import type { TriggerFilters } from "@millrace/events/filter";
import type { EndpointSpec } from "../kinds/endpoint/spec.ts";
import type { TransformReply } from "../kinds/event-transform/spec.ts";
import type { AddressableKind, ChannelKind, SubscriptionKind } from "../kinds/roles.ts";
import type { Part, ResourceName } from "../resource/resource.ts";
import type { Revision } from "../resource/revision.ts";
import type { CallSpec, RequestSpec } from "./call.ts";
import type { DeliverySpec, Destination, OnNoReply, Statuses } from "./spec.ts";
import type { ListenSpec, TaskSpec, Wait } from "./task.ts";

/** What accepts events inside the mesh. */
export type Addressable = ResourceName<AddressableKind>;

/** Credentials hold the names of secrets, never their values. */
export interface Credentials extends Omit<EndpointSpec, "url"> {
  /** Set if the address is a secret. The target's `url` then only names that secret. */
  readonly secretUrl?: { readonly secret: string; readonly relative?: string };
}

/** An EventTransform. The dispatcher evaluates it, as a part of the delivery that refers to it. */
export interface TransformTarget {
  readonly kind: "transform";
  readonly namespace: string;
  readonly name: string;
  readonly expression: string;
  readonly sink?: Target;
  readonly reply?: TransformReply;
}

export type Target =
  | ({ readonly kind: "http"; readonly url: string; readonly caCerts?: string } & Credentials)
  | ({ readonly kind: "nats"; readonly subject: string } & Credentials)
  | TransformTarget
  | {
      readonly kind: "mesh";
      readonly to: Addressable;
      /** On a Trigger's reply, which its Broker takes even while it drains for deletion. */
      readonly brokerUid?: string;
    };

/** The target that is really sent to, behind any EventTransforms. */
export function finalTargetOf(target: Target): Target {
  return target.kind === "transform" && target.sink ? finalTargetOf(target.sink) : target;
}

export interface RetryPolicy {
  readonly retry: number;
  readonly backoffPolicy: "exponential" | "linear";
  readonly backoffDelayMs: number;
  readonly backoffMaxMs: number;
  readonly retryAfterMaxMs: number;
}

/** These limits apply across all replicas. With any of them set, one replica makes every call. */
export interface FlowControl {
  readonly concurrency?: number;
  readonly rateLimit?: number;
  readonly ordered?: boolean;
}

export function hasFlowControl({ concurrency, rateLimit, ordered }: FlowControl): boolean {
  return concurrency !== undefined || rateLimit !== undefined || ordered === true;
}

/** What every action has: how its attempts are made, and where its events go afterwards. */
export interface Conduct extends RetryPolicy, FlowControl {
  readonly reply?: Target;
  readonly deadLetterSink?: Target;
  readonly timeoutMs: number;
  readonly format: "binary" | "json";
  readonly onNoReply?: OnNoReply;
  readonly statuses?: Statuses;
}

/**
 * How a call is undone. An event carries this for each call that it has passed, since an edit may
 * remove the step before the undo is needed. So its destination is resolved only then.
 */
export interface UndoPlan {
  /** The step's name, and under `parallel` the call's too: `checks/fraud`. */
  readonly name: string;
  /** Equal for two versions of a step only if they make the same call. */
  readonly undoes: string;
  readonly destination: Destination;
  readonly request: RequestSpec;
  readonly delivery: DeliverySpec;
}

/** Makes one call. */
export interface Route extends Conduct, CallSpec {
  readonly kind: "route";
  readonly subscriber: Target;
  readonly undo?: UndoPlan;
}

/** Holds each event until a time, or until another event comes. */
export interface WaitAction extends Conduct, Pick<CallSpec, "when" | "result"> {
  readonly kind: "wait";
  readonly wait: Wait;
}

/** Makes several calls for each event. Each has its own retries and flow control. */
export type FanOut = Conduct &
  Pick<CallSpec, "when"> &
  (
    | { readonly kind: "parallel"; readonly calls: readonly (Route & { readonly name: string })[] }
    | {
        readonly kind: "forEach";
        readonly items: string;
        readonly itemsAtOnce: number;
        readonly call: Route;
      }
  );

/** Keeps the events that a `waitFor` step awaits, and wakes the runs that wait for them. */
export interface Listen extends Conduct, ListenSpec {
  readonly kind: "listen";
}

/** What a dispatcher does with each event. */
export type Action = Route | WaitAction | FanOut | Listen;

/** The calls that an action makes. */
export function routesOf(action: Action | Hold): readonly Route[] {
  if (action.kind === "route") return [action];
  if (action.kind === "forEach") return [action.call];
  return action.kind === "parallel" ? action.calls : [];
}

/** Nobody is called, and events wait in their channel. */
export interface Hold {
  readonly kind: "hold";
  readonly message: string;
}

/** All that a dispatcher needs. It is stored in the metadata of the Subscription's consumer. */
export interface Policy extends Pick<TaskSpec, "onFailure" | "needsRunStart"> {
  readonly revision: Revision;
  /** For a flow's child, as screens and logs show it: `sequence/orders` and `charge`. */
  readonly flow?: string;
  readonly step?: string;
  readonly role?: Part["role"];
  /** For a step: its `reply` is the next step, and not the flow's own. */
  readonly feedsStep?: boolean;
  /** For a branch that was removed: events after this sequence are not for it. */
  readonly cutoff?: number;
  /** For a Trigger. */
  readonly filters?: TriggerFilters;
  /** For a Trigger. It is no part of the action, since it also caps events that are held. */
  readonly maxBacklog?: number;
  readonly action: Action | Hold;
}

/**
 * The stored record that attaches a Subscription to its channel. Its revision is that of the oldest
 * policy which a dispatcher may use for events that arrive from now on.
 */
export interface Binding {
  readonly revision: Revision;
  /** In the binding of a Broker's router, this names the Broker itself. */
  readonly subscription: ResourceName<SubscriptionKind | "Broker">;
  readonly channel: ResourceName<ChannelKind>;
  /** The id of the stream that the consumer reads. See `streamIdOf`. */
  readonly channelUid: string;
  /** Only for a Trigger. They are kept here so that a router finds all filters in one bucket. */
  readonly filters?: TriggerFilters;
  /** Only for a Trigger, and kept here for the router too. */
  readonly maxBacklog?: number;
  /** Only for a router. The channel actor makes both policy and binding, so needs no handshake. */
  readonly policy?: Policy;
  /** Why the policy at this revision holds events, if it does. */
  readonly hold?: string;
}

/** The path at which a gateway accepts events for it. */
export function ingressPath({ kind, namespace, name }: Addressable): string {
  return `/${kind.toLowerCase()}s/${namespace}/${name}`;
}

/** For a target in the mesh this is only a path. The gateway that serves it adds its own URL. */
export function uriOf(target: Target): string {
  if (target.kind === "mesh") return ingressPath(target.to);
  if (target.kind === "transform") return `eventtransform:${target.namespace}/${target.name}`;
  return target.kind === "http" ? target.url : `nats:${target.subject}`;
}

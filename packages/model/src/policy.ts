import type { Part, ResourceName } from "./resource.ts";
import type { Revision } from "./revision.ts";

/** What accepts events inside the mesh. */
export type Addressable = ResourceName<"Channel" | "Sequence" | "Parallel">;

export type Target =
  | { readonly kind: "http"; readonly url: string }
  | { readonly kind: "mesh"; readonly to: Addressable };

export interface RetryPolicy {
  readonly retry: number;
  readonly backoffPolicy: "exponential" | "linear";
  readonly backoffDelayMs: number;
  readonly backoffMaxMs: number;
  readonly retryAfterMaxMs: number;
}

export interface Route extends RetryPolicy {
  readonly kind: "route";
  readonly subscriber: Target;
  readonly reply?: Target;
  readonly deadLetterSink?: Target;
  readonly timeoutMs: number;
  readonly format: "binary" | "json";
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
  readonly action: Route | Hold;
}

/** The oldest policy that a dispatcher may use for events that arrive from now on. */
export interface Floor {
  readonly revision: Revision;
  readonly subscription: ResourceName<"Subscription">;
  readonly channel: ResourceName<"Channel">;
  readonly channelUid: string;
  /** Why the policy at this floor holds events, if it does. */
  readonly hold?: string;
}

/** The path at which a gateway accepts events for it. */
export function ingressPath({ kind, namespace, name }: Addressable): string {
  return `/${kind.toLowerCase()}s/${namespace}/${name}`;
}

/** A path stands for that path on whichever gateway is asked. */
export function uriOf(target: Target): string {
  return target.kind === "http" ? target.url : ingressPath(target.to);
}

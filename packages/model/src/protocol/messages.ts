import type { ChannelKind, ParentKind, SubscriptionKind } from "../kinds/roles.ts";
import type { Binding, Policy } from "../policy/policy.ts";
import type { ResourceName } from "../resource/resource.ts";
import type { Revision } from "../resource/revision.ts";

/*
 * The readiness handshake. Any message may be lost, repeated or late, so each names the revision
 * that it speaks of, and whoever waits for an answer asks again.
 *
 *   subscription ── attach ──► channel ── serve ──► dispatchers
 *   subscription ◄── subscriberReady ── channel ◄── serving ── dispatcher
 *   subscription ── stepReady ──► coordinator
 */

export type ChannelMessage =
  | { readonly kind: "attach"; readonly channelUid: string; readonly policy: Policy }
  | { readonly kind: "serving"; readonly revision: Revision }
  /** A dispatcher found a consumer whose policy is older than its binding allows. */
  | { readonly kind: "policyLost"; readonly revision: Revision };

export type SubscriptionMessage =
  /** The binding is at this revision. `ready` is false when its policy holds events. */
  | { readonly kind: "subscriberReady"; readonly revision: Revision; readonly ready: boolean }
  /** The channel actor needs the policy again. */
  | { readonly kind: "reattach" }
  /** The coordinator has missed `stepReady`. */
  | { readonly kind: "report" };

export type CoordinatorMessage = { readonly kind: "stepReady"; readonly revision: Revision };

export type DispatcherMessage = { readonly kind: "serve"; readonly binding: Binding };

export type ActorMessage =
  | { readonly to: ResourceName<ChannelKind>; readonly message: ChannelMessage }
  | { readonly to: ResourceName<SubscriptionKind>; readonly message: SubscriptionMessage }
  | { readonly to: ResourceName<ParentKind>; readonly message: CoordinatorMessage }
  | { readonly to: "dispatchers"; readonly message: DispatcherMessage };

/** Groups of kinds, computed from the role that each kind declares in its traits. */

import { ALL_KINDS, type Kind, type KindWithRole, traitsOf } from "./table.ts";
import type { Role } from "./traits.ts";

/** A Broker is a channel with a router, and a Trigger is a subscription with filters. */
export type ChannelKind = KindWithRole<"channel">;
export type SubscriptionKind = KindWithRole<"subscription">;
export type FlowKind = KindWithRole<"flow">;
export type SourceKind = KindWithRole<"source">;
export type PassiveKind = KindWithRole<"passive">;
/** The kinds that run as child Channels and Subscriptions, which the coordinator creates. */
export type ParentKind = FlowKind | SourceKind;
/** The kinds that accept events at an address, and that a `ref` reaches without leaving the mesh. */
export type AddressableKind = ChannelKind | FlowKind;

function kindsWithRole<R extends Role>(...roles: R[]): readonly KindWithRole<R>[] {
  return roles.flatMap((role) =>
    ALL_KINDS.filter((kind): kind is KindWithRole<R> => traitsOf(kind).role === role),
  );
}

export const CHANNEL_KINDS = kindsWithRole("channel");
export const SUBSCRIPTION_KINDS = kindsWithRole("subscription");
export const PARENT_KINDS = kindsWithRole("flow", "source");
export const ADDRESSABLE_KINDS = kindsWithRole("channel", "flow");

/** The kinds that a parent expands into. */
const CHILD_KINDS = ["Channel", "Subscription"] as const satisfies readonly Kind[];

export type ChildKind = (typeof CHILD_KINDS)[number];

function orderedByRole(ranks: Readonly<Record<Role, number>>): readonly Kind[] {
  return ALL_KINDS.toSorted((a, b) => ranks[traitsOf(a).role] - ranks[traitsOf(b).role]);
}

/**
 * The order in which `apply` stores resources. Subscriptions come before channels, so that a new
 * channel opens with its consumers in place. Sources come last, so that their first event finds
 * everything else there.
 */
export const STORING_ORDER = orderedByRole({
  passive: 0,
  subscription: 1,
  channel: 2,
  flow: 3,
  source: 4,
});

/**
 * The order in which `delete -f` deletes resources. Sources go first, so that no new events come.
 * Flows and channels go next, while the subscriptions and Endpoints that drain them still exist.
 */
export const DELETING_ORDER = orderedByRole({
  source: 0,
  flow: 1,
  channel: 2,
  subscription: 3,
  passive: 4,
});

/** A resource, a manifest or a name. */
interface HasKind<K extends Kind = Kind> {
  readonly kind: K;
}

export function isChannel<R extends HasKind>(resource: R): resource is R & HasKind<ChannelKind> {
  return traitsOf(resource.kind).role === "channel";
}

export function isSubscription<R extends HasKind>(
  resource: R,
): resource is R & HasKind<SubscriptionKind> {
  return traitsOf(resource.kind).role === "subscription";
}

export function isFlow<R extends HasKind>(resource: R): resource is R & HasKind<FlowKind> {
  return traitsOf(resource.kind).role === "flow";
}

export function isSource<R extends HasKind>(resource: R): resource is R & HasKind<SourceKind> {
  return traitsOf(resource.kind).role === "source";
}

export function isPassive<R extends HasKind>(resource: R): resource is R & HasKind<PassiveKind> {
  return traitsOf(resource.kind).role === "passive";
}

export function isParent<R extends HasKind>(resource: R): resource is R & HasKind<ParentKind> {
  return isFlow(resource) || isSource(resource);
}

export function isAddressable<R extends HasKind>(
  resource: R,
): resource is R & HasKind<AddressableKind> {
  return isChannel(resource) || isFlow(resource);
}

/** Whether a `ref` of this kind is looked up as an Endpoint. */
export function isServiceKind(kind: string | undefined): boolean {
  return !isMeshKind(kind) && kind !== "EventTransform";
}

/** Whether a `ref` of this kind names something that stores events inside the mesh. */
export function isMeshKind(kind: string | undefined): kind is AddressableKind {
  return ADDRESSABLE_KINDS.some((each) => each === kind);
}

export function isChannelKind(kind: Kind): kind is ChannelKind {
  return isChannel({ kind });
}

export function isChildKind(kind: Kind): kind is ChildKind {
  return CHILD_KINDS.some((each) => each === kind);
}

/** Whether this is a channel whose events pass through a router, as a Broker's do. */
export function hasRouter(resource: HasKind): boolean {
  return isChannel(resource) && traitsOf(resource.kind).hasRouter;
}

/** Whether this is a subscription that gets its events from a router, as a Trigger does. */
export function isRouted(resource: HasKind): boolean {
  return isSubscription(resource) && hasRouter({ kind: traitsOf(resource.kind).channelKind });
}

/** For messages: the kinds that accept events, each spelled by `word`, as in `a, b or c`. */
export function listAddressableKinds(word: (kind: AddressableKind) => string): string {
  const words = ADDRESSABLE_KINDS.map(word);
  return `${words.slice(0, -1).join(", ")} or ${words.at(-1)}`;
}

/** For messages: "a channel, a broker, a sequence or a parallel". */
export function describeAddressableKinds(): string {
  return listAddressableKinds((kind) => `a ${kind.toLowerCase()}`);
}

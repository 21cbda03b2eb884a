import { type ChildKind, isChannelKind, isFlow } from "../kinds/roles.ts";
import type { Addressable } from "../policy/policy.ts";
import type { Destination } from "../policy/spec.ts";
import { allSubscriptions, type Catalog, groupBy, perEdition } from "../resource/catalog.ts";
import {
  type AnyChannel,
  nameOf,
  ownerOf,
  type Part,
  type Resource,
} from "../resource/resource.ts";
import { entryOf, type FlowName } from "./child-names.ts";

/** A flow has a Trigger only for each `waitFor`. */
export type Child = Resource<ChildKind | "Trigger">;

export const STEP_ANNOTATION = "millrace.dev/step";

/** The Channel or Broker that stores what is sent to this address. */
export function channelAt(catalog: Catalog, to: Addressable): AnyChannel | undefined {
  const { kind, namespace, name } = to;
  return isChannelKind(kind)
    ? catalog.get({ kind, namespace, name })
    : catalog.get(entryOf({ kind, namespace, name }));
}

/** A flow's address is a second address of its entry Channel. */
export function addressesOf(channel: AnyChannel): Addressable[] {
  const own = nameOf(channel);
  const flow = flowOf(channel);
  return flow && isFlow(flow) && entryOf(flow).name === own.name ? [own, flow] : [own];
}

export function flowOf(resource: Resource): FlowName | undefined {
  const owner = ownerOf(resource);
  return owner && { kind: owner.kind, namespace: resource.metadata.namespace, name: owner.name };
}

/** A branch with no filter still has a Subscription in that place, which only passes events on. */
export function isRelay(
  { role, feeds }: Pick<Part, "role" | "feeds">,
  subscriber: Destination,
): boolean {
  return role === "filter" && subscriber.ref?.name === feeds;
}

/** Every resource of a kind that a flow can own. */
export function allChildren(catalog: Catalog): Child[] {
  return [...catalog.list("Channel"), ...allSubscriptions(catalog)];
}

const childrenByFlow = perEdition((catalog) => groupBy<Child>(allChildren(catalog), flowOf));

/** The children stored under this flow's name, whichever of its uids made them. */
export function childrenOf(catalog: Catalog, flow: FlowName): readonly Child[] {
  return childrenByFlow(catalog)(flow);
}

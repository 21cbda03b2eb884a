import { type Catalog, groupBy, perEdition } from "../resource/catalog.ts";
import type { Addressable } from "../policy/policy.ts";
import {
  type AnyChannel,
  type Destination,
  isFlow,
  nameOf,
  ownerOf,
  type ParentKind,
  type Part,
  type Resource,
  type ResourceName,
} from "../resource/resource.ts";

/** To its children, a PingSource is a flow of one stage, which has no address. */
export type FlowName = ResourceName<ParentKind>;
export type Child = Resource<"Channel" | "Subscription">;

export const STEP_ANNOTATION = "millrace.dev/step";

const ENTRY_SUFFIXES: Readonly<Record<ParentKind, string>> = {
  Sequence: "-kn-sequence-0",
  Parallel: "-kn-parallel",
  PingSource: "-kn-pingsource",
};

/** The Channel whose stream holds what is sent to this flow. */
export function entryOf({ kind, namespace, name }: FlowName): ResourceName<"Channel"> {
  return { kind: "Channel", namespace, name: name + ENTRY_SUFFIXES[kind] };
}

/** The Channel or Broker that stores what is sent to this address. */
export function channelAt(catalog: Catalog, to: Addressable): AnyChannel | undefined {
  const { kind, namespace, name } = to;
  return kind === "Channel" || kind === "Broker"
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

const CHILD_NAME = /^(?<flow>.+)-kn-(?<kind>sequence|parallel)(?:-filter)?(?:-\d+)?(?:-r\d+)?$/;

/** Dead letters outlive their Subscription, so its name must be enough to find their flow. */
export function flowOfChildName({
  kind: own,
  namespace,
  name,
}: ResourceName): FlowName | undefined {
  if (own !== "Subscription" && own !== "Channel") return undefined;
  if (name.endsWith(ENTRY_SUFFIXES.PingSource)) {
    const source = name.slice(0, -ENTRY_SUFFIXES.PingSource.length);
    return { kind: "PingSource", namespace, name: source };
  }
  const { flow, kind } = CHILD_NAME.exec(name)?.groups ?? {};
  if (flow === undefined) return undefined;
  return { kind: kind === "sequence" ? "Sequence" : "Parallel", namespace, name: flow };
}

const childrenByFlow = perEdition((catalog) =>
  groupBy<Child>([...catalog.list("Channel"), ...catalog.list("Subscription")], flowOf),
);

/** The children stored under this flow's name, whichever of its uids made them. */
export function childrenOf(catalog: Catalog, flow: FlowName): readonly Child[] {
  return childrenByFlow(catalog)(flow);
}

import type { Catalog } from "./catalog.ts";
import type { Addressable } from "./policy.ts";
import {
  type AnyChannel,
  type Flow,
  nameOf,
  ownerOf,
  type Resource,
  type ResourceName,
} from "./resource.ts";

export type FlowName = ResourceName<Flow["kind"]>;
export type Child = Resource<"Channel" | "Subscription">;

export const STEP_ANNOTATION = "millrace.dev/step";

/** The Channel whose stream holds what is sent to this flow. */
export function entryOf({ kind, namespace, name }: FlowName): ResourceName<"Channel"> {
  const suffix = { Sequence: "-kn-sequence-0", Parallel: "-kn-parallel" }[kind];
  return { kind: "Channel", namespace, name: name + suffix };
}

/** A flow's address is a second address of its entry Channel. */
export function addressesOf(channel: AnyChannel): Addressable[] {
  const own = nameOf(channel);
  const flow = flowOf(channel);
  return flow && entryOf(flow).name === own.name ? [own, flow] : [own];
}

export function flowOf(resource: Resource): FlowName | undefined {
  const owner = ownerOf(resource);
  return owner && { kind: owner.kind, namespace: resource.metadata.namespace, name: owner.name };
}

const CHILD_NAME = /^(?<flow>.+)-kn-(?<kind>sequence|parallel)(?:-filter)?(?:-\d+)?(?:-r\d+)?$/;

/** Dead letters outlive their Subscription, so its name must be enough to find their flow. */
export function flowOfChildName({
  kind: own,
  namespace,
  name,
}: ResourceName): FlowName | undefined {
  if (own !== "Subscription" && own !== "Channel") return undefined;
  const { flow, kind } = CHILD_NAME.exec(name)?.groups ?? {};
  if (flow === undefined) return undefined;
  return { kind: kind === "sequence" ? "Sequence" : "Parallel", namespace, name: flow };
}

/** The children stored under this flow's name, whichever of its uids made them. */
export function childrenOf(catalog: Catalog, flow: FlowName): Child[] {
  return [...catalog.list("Channel"), ...catalog.list("Subscription")].filter((child) => {
    const owner = ownerOf(child);
    const sameNamespace = child.metadata.namespace === flow.namespace;
    return owner?.name === flow.name && owner.kind === flow.kind && sameNamespace;
  });
}

import type { Catalog } from "./catalog.ts";
import { type DeliveryLayer, mergeLayers } from "./delivery.ts";
import { apiVersionOf } from "./kinds.ts";
import type { Addressable } from "./policy.ts";
import {
  type DeliverySpec,
  type Destination,
  type Flow,
  type Manifest,
  nameOf,
  ownerOf,
  type Resource,
  type ResourceName,
} from "./resource.ts";

export type FlowName = ResourceName<Flow["kind"]>;
export type Child = Resource<"Channel" | "Subscription">;

/** One Subscription of a flow: a Sequence's step, or either half of a Parallel's branch. */
export interface Stage {
  readonly role: "step" | "filter" | "branch";
  /** The position of its step or branch. */
  readonly index: number;
  /** Its name if it has one, else its position. */
  readonly label: string;
  readonly subscription: string;
  readonly channel: string;
  readonly subscriber: Destination;
  readonly reply: Destination | undefined;
  readonly layers: readonly DeliveryLayer[];
}

export const STEP_ANNOTATION = "millrace.dev/step";

/** In the order that events pass through them. */
export function stagesOf(flow: Flow): Stage[] {
  return flow.kind === "Sequence" ? stepsOf(flow) : branchesOf(flow);
}

function stepsOf(flow: Resource<"Sequence">): Stage[] {
  const { steps, reply } = flow.spec;
  const childName = (index: number): string => `${flow.metadata.name}-kn-sequence-${index}`;
  return steps.map(({ name, delivery, ...subscriber }, index) => ({
    role: "step",
    index,
    label: name ?? String(index),
    subscription: childName(index),
    channel: childName(index),
    subscriber,
    reply: index + 1 < steps.length ? toChannel(childName(index + 1)) : reply,
    layers: layersOf(flow, delivery),
  }));
}

function branchesOf(flow: Resource<"Parallel">): Stage[] {
  const entry = entryOf(nameOf(flow)).name;
  return flow.spec.branches.flatMap((branch, index): Stage[] => {
    const channel = `${entry}-${index}`;
    const label = branch.name ?? String(index);
    const layers = layersOf(flow, branch.delivery);
    const filter: Stage = {
      role: "filter",
      index,
      label,
      subscription: `${entry}-filter-${index}`,
      channel: entry,
      // With no filter to ask, every event goes straight into the branch.
      subscriber: branch.filter ?? toChannel(channel),
      reply: branch.filter && toChannel(channel),
      layers,
    };
    const { subscriber, reply = flow.spec.reply } = branch;
    return [
      filter,
      { ...filter, role: "branch", subscription: channel, channel, subscriber, reply },
    ];
  });
}

function layersOf({ spec }: Flow, own: DeliverySpec | undefined): DeliveryLayer[] {
  return [
    { origin: "step", delivery: own },
    { origin: "flow", delivery: spec.delivery },
    { origin: "channelTemplate", delivery: spec.channelTemplate?.spec?.delivery },
  ];
}

function toChannel(name: string): Destination {
  return { ref: { apiVersion: apiVersionOf("Channel"), kind: "Channel", name } };
}

/** The Channel whose stream holds what is sent to this address. */
export function entryOf({ kind, namespace, name }: Addressable): ResourceName<"Channel"> {
  const suffix = { Channel: "", Sequence: "-kn-sequence-0", Parallel: "-kn-parallel" }[kind];
  return { kind: "Channel", namespace, name: name + suffix };
}

/** A flow's address is a second address of its entry Channel. */
export function addressesOf(channel: Resource<"Channel">): Addressable[] {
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
export function flowOfChildName({ namespace, name }: ResourceName): FlowName | undefined {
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

/** Front to back. */
export function channelNamesOf(stages: readonly Stage[]): string[] {
  return [...new Set(stages.map(({ channel }) => channel))];
}

export function subscriptionManifest(namespace: string, stage: Stage): Manifest<"Subscription"> {
  const step = stage.role === "filter" ? `${stage.label} (filter)` : stage.label;
  return {
    apiVersion: apiVersionOf("Subscription"),
    kind: "Subscription",
    metadata: { namespace, name: stage.subscription, annotations: { [STEP_ANNOTATION]: step } },
    spec: {
      channel: { apiVersion: apiVersionOf("Channel"), kind: "Channel", name: stage.channel },
      subscriber: stage.subscriber,
      reply: stage.reply,
      delivery: mergeLayers(stage.layers),
    },
  };
}

export function channelManifest(namespace: string, name: string): Manifest<"Channel"> {
  const metadata = { namespace, name };
  return { apiVersion: apiVersionOf("Channel"), kind: "Channel", metadata, spec: {} };
}

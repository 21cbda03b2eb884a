import { type Catalog, subscriptionsOf } from "../resource/catalog.ts";
import { type DeliveryLayer, mergeLayers } from "../policy/delivery.ts";
import { childrenOf, entryOf, STEP_ANNOTATION } from "./flow.ts";
import { equalJson } from "../resource/equal.ts";
import { identify, positionsOf } from "./flow-edit.ts";
import { apiVersionOf } from "../kinds/table.ts";
import { PING_DELIVERY } from "../kinds/ping-source/event.ts";
import {
  type AnySubscription,
  type Destination,
  isChannel,
  isSubscription,
  type Flow,
  isParent,
  type Manifest,
  nameOf,
  ownerOf,
  type Parent,
  type Part,
  type PingSource,
  type Resource,
} from "../resource/resource.ts";

/** One Subscription of a flow: a step, either half of a branch, or a PingSource's sink. */
export interface Stage extends Part {
  readonly subscription: string;
  readonly channel: string;
  readonly subscriber: Destination;
  readonly reply: Destination | undefined;
  /** An edit has taken it out of the flow, and it is finishing what it holds. */
  readonly former?: true;
}

/** The stages that the spec asks for, in the order that events pass through them. */
export function stagesOf(flow: Parent): Stage[] {
  if (flow.kind === "PingSource") return [sinkOf(flow)];
  return flow.kind === "Sequence" ? stepsOf(flow) : branchesOf(flow);
}

function sinkOf(source: PingSource): Stage {
  const { name } = entryOf(nameOf(source));
  return {
    role: "sink",
    index: 0,
    label: "sink",
    delivery: undefined,
    endsFlow: true,
    subscription: name,
    channel: name,
    subscriber: source.spec.sink,
    reply: undefined,
  };
}

function stepsOf(flow: Resource<"Sequence">): Stage[] {
  const names = positionsOf(flow).map(
    (position) => `${flow.metadata.name}-kn-sequence-${position}`,
  );
  return flow.spec.steps.map(({ name, delivery, ...subscriber }, index) => {
    const [own = "", feeds] = names.slice(index);
    return {
      role: "step",
      index,
      label: name ?? String(index),
      delivery,
      feeds,
      endsFlow: feeds === undefined,
      subscription: own,
      channel: own,
      subscriber,
      reply: feeds === undefined ? flow.spec.reply : toChannel(feeds),
    };
  });
}

function branchesOf(flow: Resource<"Parallel">): Stage[] {
  const entry = entryOf(nameOf(flow)).name;
  const positions = positionsOf(flow);
  return flow.spec.branches.flatMap((branch, index): Stage[] => {
    const channel = `${entry}-${positions[index]}`;
    const common = { index, label: branch.name ?? String(index), delivery: branch.delivery };
    const filter: Stage = {
      ...common,
      role: "filter",
      feeds: channel,
      endsFlow: false,
      subscription: `${entry}-filter-${positions[index]}`,
      channel: entry,
      // With no filter to ask, every event goes straight into the branch.
      subscriber: branch.filter ?? toChannel(channel),
      reply: branch.filter && toChannel(channel),
    };
    const delivery: Stage = {
      ...common,
      role: "branch",
      endsFlow: branch.reply === undefined,
      subscription: channel,
      channel,
      subscriber: branch.subscriber,
      reply: branch.reply ?? flow.spec.reply,
    };
    return [filter, delivery];
  });
}

/** The spec's stages, then the former ones. None feeds one that comes before it. */
export function allStagesOf(flow: Parent, catalog: Catalog): Stage[] {
  const current = stagesOf(flow);
  if (flow.kind === "PingSource") return current;
  const names = new Set(current.map(({ subscription }) => subscription));
  const former = childrenOf(catalog, nameOf(flow)).flatMap((child): Stage[] => {
    if (child.kind !== "Subscription" || child.part === undefined) return [];
    const { metadata, spec, part } = child;
    if (names.has(metadata.name) || ownerOf(child)?.uid !== flow.metadata.uid) return [];
    const reply = part.endsFlow ? flow.spec.reply : spec.reply;
    const links = { channel: spec.channel.name, subscriber: spec.subscriber, reply };
    return [{ ...part, ...links, subscription: metadata.name, former: true }];
  });
  const rank = ({ index, role }: Stage): number => index * 2 + (role === "filter" ? 0 : 1);
  return [...current, ...former.sort((a, b) => rank(a) - rank(b))];
}

/** A flow's stages, a channel's subscriptions, or a subscription itself. */
export function subscriptionsIn(resource: Resource, catalog: Catalog): readonly AnySubscription[] {
  if (isSubscription(resource)) return [resource];
  if (isChannel(resource)) return subscriptionsOf(catalog, nameOf(resource));
  if (!isParent(resource)) return [];
  const { namespace } = resource.metadata;
  return allStagesOf(resource, catalog).flatMap(
    ({ subscription: name }) => catalog.get({ kind: "Subscription", namespace, name }) ?? [],
  );
}

/** Whether an edit has only moved one into the other: they have one name, or one destination. */
export function isSameStep(a: Stage, b: Stage, namespace: string): boolean {
  if (a.role !== b.role) return false;
  if (isNamed(a) && a.label === b.label) return true;
  return equalJson(identify(a.subscriber, namespace), identify(b.subscriber, namespace));
}

/** A name is never all digits. */
function isNamed({ label, index }: Stage): boolean {
  return label !== String(index);
}

/** What `--step NAME|INDEX` picks: a step or both halves of a branch, and their former selves. */
export function stagesCalled(step: string, flow: Flow, catalog: Catalog): Stage[] {
  const all = allStagesOf(flow, catalog);
  const current = all.filter(
    ({ former, label, index }) => !former && (label === step || String(index) === step),
  );
  const isMeant = (stage: Stage): boolean =>
    current.length === 0
      ? stage.label === step
      : current.some((each) => isSameStep(each, stage, flow.metadata.namespace));
  return [...current, ...all.filter((stage) => stage.former && isMeant(stage))];
}

export function stageLayers({ kind, spec }: Parent, { delivery }: Stage): DeliveryLayer[] {
  if (kind === "PingSource") return [{ origin: "default", delivery: PING_DELIVERY }];
  return [
    { origin: "step", delivery },
    { origin: "flow", delivery: spec.delivery },
    { origin: "channelTemplate", delivery: spec.channelTemplate?.spec?.delivery },
  ];
}

/** Front to back. */
export function channelNamesOf(stages: readonly Stage[]): string[] {
  return [...new Set(stages.map(({ channel }) => channel))];
}

function toChannel(name: string): Destination {
  return { ref: { apiVersion: apiVersionOf("Channel"), kind: "Channel", name } };
}

/** How a step is shown, and how its dead letters record it. A branch's filter has a suffix. */
export function stepAnnotationOf({ role, label }: Pick<Stage, "role" | "label">): string {
  return role === "filter" ? `${label} (filter)` : label;
}

export function subscriptionManifest(flow: Parent, stage: Stage): Manifest<"Subscription"> {
  const step = stepAnnotationOf(stage);
  const annotations = stage.role === "sink" ? undefined : { [STEP_ANNOTATION]: step };
  const { namespace } = flow.metadata;
  return {
    apiVersion: apiVersionOf("Subscription"),
    kind: "Subscription",
    metadata: { namespace, name: stage.subscription, annotations },
    spec: {
      channel: { apiVersion: apiVersionOf("Channel"), kind: "Channel", name: stage.channel },
      subscriber: stage.subscriber,
      reply: stage.reply,
      delivery: mergeLayers(stageLayers(flow, stage)),
    },
  };
}

export function channelManifest({ metadata }: Parent, name: string): Manifest<"Channel"> {
  return {
    apiVersion: apiVersionOf("Channel"),
    kind: "Channel",
    metadata: { namespace: metadata.namespace, name },
    spec: {},
  };
}

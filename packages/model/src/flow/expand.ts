/** Expands a flow or a source into stages, each of which runs as one child Subscription. */

import { expansionOf } from "../kinds/expansion-table.ts";
import { isChannel, isFlow, isParent, isSubscription } from "../kinds/roles.ts";
import { callOf } from "../policy/call.ts";
import type { DeliveryLayer } from "../policy/delivery.ts";
import { type Task, taskOf } from "../policy/task.ts";
import { type Catalog, subscriptionsOf } from "../resource/catalog.ts";
import {
  type AnySubscription,
  type Flow,
  nameOf,
  ownerOf,
  type Parent,
  type Resource,
} from "../resource/resource.ts";
import { childrenOf } from "./flow.ts";
import { isSameStep, type Stage } from "./stage.ts";

/** The stages that the spec asks for, in the order that events pass through them. */
export function stagesOf(flow: Parent): Stage[] {
  return expansionOf(flow.kind).stages(flow);
}

/** The sources of a stage's delivery settings. Each setting comes from the first that has it. */
export function stageLayers(flow: Parent, stage: Stage): DeliveryLayer[] {
  return expansionOf(flow.kind).deliveryLayers(flow, stage);
}

/**
 * The spec's stages, and then the former ones, which an edit has removed but which still have a
 * Subscription. No stage passes events to one that comes before it in the list.
 */
export function allStagesOf(flow: Parent, catalog: Catalog): Stage[] {
  const current = stagesOf(flow);
  if (!isFlow(flow)) return current;
  const names = new Set(current.map(({ subscription }) => subscription));
  const hasBroker = (name: string): boolean =>
    catalog.get({ kind: "Broker", namespace: flow.metadata.namespace, name }) !== undefined;
  const former = childrenOf(catalog, nameOf(flow)).flatMap((child): Stage[] => {
    if (child.kind !== "Subscription" || child.part === undefined) return [];
    const { metadata, spec, part } = child;
    if (names.has(metadata.name) || ownerOf(child)?.uid !== flow.metadata.uid) return [];
    const reply = part.endsFlow ? flow.spec.reply : spec.reply;
    const links = { channel: spec.channel.name, subscriber: spec.subscriber, reply };
    const successor = current.find(({ label }) => label === part.label)?.task;
    const task = taskOf({ ...spec, task: afterEdit(spec.task, successor, hasBroker) });
    const work = { call: callOf(spec), ...task };
    return [{ ...part, ...links, ...work, subscription: metadata.name, former: true }];
  });
  const rank = ({ index, role }: Stage): number => index * 2 + (role === "filter" ? 0 : 1);
  return [...current, ...former.sort((a, b) => rank(a) - rank(b))];
}

/**
 * The task of a former step, given that of the current step of its name. An edit of a `delay` or a
 * `timeout` applies to it too. So does a new Broker if its own is missing, or its runs would be stuck.
 */
function afterEdit(
  former: Task | undefined,
  task: Task | undefined,
  hasBroker: (name: string) => boolean,
): Task | undefined {
  if (former?.kind === "delay" && task?.kind === "delay") return task;
  if (former?.kind !== "waitFor" || task?.kind !== "waitFor") return former;
  const { broker } = hasBroker(former.broker) ? former : task;
  return { ...former, broker, timeout: task.timeout };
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

/** What `--step NAME|INDEX` picks: a step or both halves of a branch, and any former stages of it. */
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

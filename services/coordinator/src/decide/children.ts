import {
  type Child,
  channelManifest,
  channelNamesOf,
  equalJson,
  isRetiring,
  isWait,
  listenerManifest,
  type Manifest,
  type OwnerReference,
  type Parent,
  type Part,
  type Resource,
  retire,
  revise,
  type Stage,
  subscriptionManifest,
} from "@millrace/model";
import type { WriteChild } from "./effects.ts";

export interface CreationContext {
  readonly now: string;
  readonly newUid: () => string;
}

export function findChild<K extends Child["kind"]>(
  children: readonly Child[],
  kind: K,
  name: string,
): (Child & { readonly kind: K }) | undefined {
  return children.find(
    (child): child is Child & { readonly kind: K } =>
      child.kind === kind && child.metadata.name === name,
  );
}

/**
 * The writes that bring a flow's children in line with its stages, in a safe order. New
 * Subscriptions come first, so that each Channel opens with all its consumers in place. New
 * Channels follow, last to first. Existing Subscriptions are updated last, so that the first step
 * starts replying into a new list of steps only once that list is complete.
 */
export function childWrites(
  flow: Parent,
  stages: readonly Stage[],
  children: readonly Child[],
  creation: CreationContext,
): WriteChild[] {
  const subscriptions = stages.flatMap((stage) => {
    const previous = findChild(children, "Subscription", stage.subscription);
    return writeOf(subscriptionFor(flow, stage, previous, creation), previous);
  });
  // A former stage, one that an edit removed, may lack its Channel if the coordinator crashed while
  // creating it. That Channel is still needed for as long as another stage feeds it.
  const isFed = ({ channel }: Stage): boolean => stages.some(({ feeds }) => feeds === channel);
  const needed = stages.filter((stage) => !stage.former || isFed(stage));
  const channels = channelNamesOf(needed).flatMap((name) => {
    const [manifest, previous] = [
      channelManifest(flow, name),
      findChild(children, "Channel", name),
    ];
    if (previous && (isRetiring(previous) || equalJson(previous.spec, manifest.spec))) return [];
    return writeOf(adopt(flow, manifest, previous, creation), previous);
  });

  return [
    ...subscriptions.filter(({ previous }) => previous === undefined),
    ...listenerWrites(flow, stages, children, creation),
    ...channels.reverse(),
    ...subscriptions.filter(({ previous }) => previous && !isRetiring(previous)),
  ];
}

/**
 * Keeps a Trigger for each `waitFor` stage, and deletes any other. A Trigger cannot change its
 * Broker, so after such an edit it is deleted, and made again once it is gone.
 */
function listenerWrites(
  flow: Parent,
  stages: readonly Stage[],
  children: readonly Child[],
  creation: CreationContext,
): WriteChild[] {
  const wanted = stages.flatMap((stage) => listenerManifest(flow, stage) ?? []);
  const unwanted = children.filter(
    (child) =>
      child.kind === "Trigger" &&
      !wanted.some(
        ({ metadata, spec }) =>
          metadata.name === child.metadata.name && spec.broker === child.spec.broker,
      ),
  );
  const kept = wanted.flatMap((manifest) => {
    const previous = findChild(children, "Trigger", manifest.metadata.name);
    if (previous && (isRetiring(previous) || unwanted.includes(previous))) return [];
    return writeOf(adopt(flow, manifest, previous, creation), previous);
  });
  return [
    ...kept,
    ...unwanted.flatMap((child) => writeOf(retire(child, creation.now, true), child)),
  ];
}

/** A write of `child`, or no effect if it equals what is stored. */
export function writeOf(child: Child, previous?: Child): WriteChild[] {
  return equalJson(child, previous) ? [] : [{ kind: "writeChild", child, previous }];
}

function subscriptionFor(
  flow: Parent,
  stage: Stage,
  previous: Resource<"Subscription"> | undefined,
  creation: CreationContext,
): Child {
  const { role, index, label, delivery, feeds, endsFlow, cutoff } = stage;
  const flowGeneration = flow.metadata.generation;
  const part: Part = {
    role,
    index,
    label,
    delivery,
    feeds,
    endsFlow,
    cutoff,
    flowGeneration,
    ...((isWait(stage.task) || previous?.part?.schedules) && { schedules: true }),
  };
  const child = { ...adopt(flow, subscriptionManifest(flow, stage), previous, creation), part };

  // A step's name is part of its policy, so a new name needs a new generation.
  return previous && previous.part?.label !== label ? nextGeneration(child, previous) : child;
}

/** Sets a former stage's cutoff. A filter's policy includes it, so the generation must rise. */
export function withCutoff(subscription: Resource<"Subscription">, cutoff: number): Child {
  const part = subscription.part && { ...subscription.part, cutoff };
  return nextGeneration({ ...subscription, part }, subscription);
}

function nextGeneration(child: Child, previous: Child): Child {
  const generation = previous.metadata.generation + 1;
  return { ...child, metadata: { ...child.metadata, generation } };
}

/** The child that a manifest describes, with the flow as its owner. */
function adopt(
  flow: Parent,
  manifest: Manifest,
  previous: Child | undefined,
  creation: CreationContext,
): Child {
  const { apiVersion, kind, metadata } = flow;
  const { name, uid } = metadata;
  const owner: OwnerReference = { apiVersion, kind, name, uid, controller: true };
  const child = revise(previous, manifest, { uid: creation.newUid(), now: creation.now }) as Child;
  return { ...child, metadata: { ...child.metadata, ownerReferences: [owner] } };
}

import {
  type Catalog,
  type Child,
  isAttached,
  isChannel,
  isRetiring,
  retire,
  type Stage,
} from "@millrace/model";
import { findChild, writeOf } from "./children.ts";
import type { FlowEffect, WriteChild } from "./effects.ts";

/** Marks children as deleted. Their own actors then drain and erase them. */
export function retirements(children: readonly Child[], force: boolean, now: string): WriteChild[] {
  return children.flatMap((child) => writeOf(retire(child, now, force), child));
}

/**
 * The children of a deleted flow that can be deleted now. Channels go first to last, so that each
 * drains into one that is still open. Subscriptions go after all of them, because they do the
 * draining.
 */
export function nextToRetire(
  stages: readonly Stage[],
  children: readonly Child[],
): readonly Child[] {
  const channels = children.filter(isChannel);
  if (channels.length === 0) return children;
  // The entry Channel goes alone. After an edit, its step may still be replying into the former
  // steps, although no stage records that link any more.
  const entry = findChild(channels, "Channel", stages[0]?.channel ?? "");
  if (entry) return [entry];

  const live = stages.filter(({ channel }) => findChild(channels, "Channel", channel));
  return channels.filter(({ metadata }) => !live.some(({ feeds }) => feeds === metadata.name));
}

/**
 * Decides what to do next about former stages, the ones that an edit removed. Once the edit is in
 * effect for every current stage, each former stage gets a cutoff. They are then deleted one at a
 * time, first to last, each when nothing feeds it and it has finished its events.
 */
export function windDown(
  stages: readonly Stage[],
  children: readonly Child[],
  catalog: Catalog,
  now: string,
): FlowEffect[] {
  const subscriptionOf = (stage: Stage): (Child & { kind: "Subscription" }) | undefined =>
    findChild(children, "Subscription", stage.subscription);
  const [first] = stages;
  const entry = first && findChild(children, "Channel", first.channel);
  if (first === undefined || entry === undefined) return [];
  const entryStep = first.role === "step" ? subscriptionOf(first) : undefined;

  const hasSwitched = stages.every((stage) => {
    const subscription = subscriptionOf(stage);
    // A former step's Trigger goes with it, so the new step's must be hearing events by then.
    const listener = findChild(children, "Trigger", stage.subscription);
    const isHeard = listener === undefined || isAttached(listener, catalog);
    return stage.former || (subscription && isAttached(subscription, catalog) && isHeard);
  });

  const steps = stages.flatMap((stage): FlowEffect[] => {
    const subscription = subscriptionOf(stage);
    if (!stage.former || subscription === undefined || isRetiring(subscription)) return [];
    if (stage.cutoff === undefined) {
      return hasSwitched ? [{ kind: "cutOff", subscription, entryUid: entry.metadata.uid }] : [];
    }
    if (stages.some(({ feeds }) => feeds === stage.channel)) return [];
    // Until its cutoff is in effect, a filter still takes new events.
    if (stage.role === "filter" && !isAttached(subscription, catalog)) return [];

    // A filter reads the shared entry Channel, so only its Subscription goes. Any other stage loses
    // its Channel first, and its Subscription in a later turn.
    const channel =
      stage.role === "filter" ? undefined : findChild(children, "Channel", stage.channel);
    const leaving = retirements([channel ?? subscription], false, now);
    if (stage.role !== "filter" && channel === undefined) return leaving;
    return leaving.map((retirement) => ({
      kind: "retireIfFinished",
      subscription,
      entryStep,
      retirement,
    }));
  });

  // A stale coordinator can create a Channel for a list of steps that has already been removed.
  const used = new Set(stages.flatMap(({ channel, feeds }) => [channel, feeds]));
  const strays = children.filter((child) => isChannel(child) && !used.has(child.metadata.name));
  return [...steps, ...retirements(strays, false, now)];
}

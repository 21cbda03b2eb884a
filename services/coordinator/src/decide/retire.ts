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

export function retirements(children: readonly Child[], force: boolean, now: string): WriteChild[] {
  return children.flatMap((child) => writeOf(retire(child, now, force), child));
}

/**
 * The children of a deleted flow that can go now. Channels go front to back, so that each drains
 * into one that is still open. Subscriptions go last, because they do the draining.
 */
export function nextToRetire(
  stages: readonly Stage[],
  children: readonly Child[],
): readonly Child[] {
  const channels = children.filter(isChannel);
  if (channels.length === 0) return children;
  // The entry may still be replying into a former list, though no stage says so any more.
  const entry = findChild(channels, "Channel", stages[0]?.channel ?? "");
  if (entry) return [entry];

  const live = stages.filter(({ channel }) => findChild(channels, "Channel", channel));
  return channels.filter(({ metadata }) => !live.some(({ feeds }) => feeds === metadata.name));
}

/** The next steps in removing the stages that an edit took out, front to back. */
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
    return stage.former || (subscription && isAttached(subscription, catalog));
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

    // A filter has no Channel of its own. Any other stage goes after its Channel.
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

  // A stale coordinator can make a Channel for a list that has already gone.
  const used = new Set(stages.flatMap(({ channel, feeds }) => [channel, feeds]));
  const strays = children.filter((child) => isChannel(child) && !used.has(child.metadata.name));
  return [...steps, ...retirements(strays, false, now)];
}

import { entryOf } from "../../flow/child-names.ts";
import type { FlowExpansion } from "../../flow/expansion.ts";
import {
  destinationIdentity,
  newPosition,
  positionsOf,
  restructures,
} from "../../flow/positions.ts";
import { flowLayers, type Stage, toChannel } from "../../flow/stage.ts";
import { callOf, operationOf } from "../../policy/call.ts";
import { equalJson } from "../../resource/equal.ts";
import { type Manifest, nameOf, type Resource } from "../../resource/resource.ts";

/**
 * Each branch has two stages. The first reads the entry Channel and asks the filter. The second
 * reads the branch's own Channel, which gets the events that pass, and calls the subscriber.
 */
function stages(flow: Resource<"Parallel">): Stage[] {
  const entry = entryOf(nameOf(flow)).name;
  const positions = positionsOf(flow, flow.spec.branches);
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
      call: callOf(branch),
      reply: branch.reply ?? flow.spec.reply,
    };
    return [filter, delivery];
  });
}

function subscribersOf({ metadata, spec }: Manifest<"Parallel">): unknown[] {
  return spec.branches.map(({ subscriber }) => destinationIdentity(subscriber, metadata.namespace));
}

/** Branches with the same subscriber are told apart by their filters and their calls. */
function identitiesOf({ metadata, spec }: Manifest<"Parallel">): unknown[] {
  return spec.branches.map((branch) => ({
    filter: branch.filter && destinationIdentity(branch.filter, metadata.namespace),
    subscriber: destinationIdentity(branch.subscriber, metadata.namespace),
    operation: operationOf(branch),
    when: branch.when,
  }));
}

function positionsAfter(
  before: Resource<"Parallel">,
  after: Manifest<"Parallel">,
  generation: number,
): readonly string[] {
  const [old, wanted] = [identitiesOf(before), identitiesOf(after)];
  const positions = positionsOf(before, before.spec.branches);
  const subscribersMove = restructures(subscribersOf(before), subscribersOf(after));
  if (!subscribersMove && !restructures(old, wanted)) return positions;

  // Branches are independent of each other, so one that has only moved keeps its children.
  const unclaimed = new Map(positions.map((position, index) => [position, old[index]]));
  return wanted.map((identity, index) => {
    const [kept] = [...unclaimed].find(([, other]) => equalJson(other, identity)) ?? [];
    if (kept !== undefined) unclaimed.delete(kept);
    return kept ?? newPosition(index, generation);
  });
}

export const PARALLEL_EXPANSION: FlowExpansion<"Parallel"> = {
  stages,
  deliveryLayers: flowLayers,
  positionsAfter,
};

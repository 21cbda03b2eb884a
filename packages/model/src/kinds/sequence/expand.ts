import type { FlowExpansion } from "../../flow/expansion.ts";
import {
  CALL_IDENTITIES,
  destinationIdentity,
  newPosition,
  positionsOf,
  restructures,
} from "../../flow/positions.ts";
import { flowLayers, type Stage, toChannel } from "../../flow/stage.ts";
import type { Manifest, Resource } from "../../resource/resource.ts";
import type { Step } from "./spec.ts";
import { type TaggedStep, tagStep } from "./step.ts";

/** Each step reads a Channel of its own, and replies into the next step's. */
function stages(flow: Resource<"Sequence">): Stage[] {
  const names = positionsOf(flow, flow.spec.steps).map(
    (position) => `${flow.metadata.name}-kn-sequence-${position}`,
  );
  return flow.spec.steps.map(tagStep).map(({ name, delivery, destination, call }, index) => {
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
      subscriber: destination,
      call,
      reply: feeds === undefined ? flow.spec.reply : toChannel(feeds),
    };
  });
}

function identityOf(step: TaggedStep, namespace: string): unknown {
  switch (step.kind) {
    case "call":
      return destinationIdentity(step.destination, namespace);
  }
}

function identitiesOf(
  { metadata, spec }: Manifest<"Sequence">,
  detailOf: (step: Step) => unknown,
): unknown[] {
  return spec.steps.map((step) => ({
    identity: identityOf(tagStep(step), metadata.namespace),
    detail: detailOf(step),
  }));
}

function positionsAfter(
  before: Resource<"Sequence">,
  after: Manifest<"Sequence">,
  generation: number,
): readonly string[] {
  const isRestructured = [() => undefined, ...CALL_IDENTITIES].some((detailOf) =>
    restructures(identitiesOf(before, detailOf), identitiesOf(after, detailOf)),
  );
  if (!isRestructured) return positionsOf(before, before.spec.steps);

  // The first step keeps the entry Channel, and replies into a whole new list of steps. Events that
  // are already past the first step finish the old list.
  return after.spec.steps.map((_step, index) =>
    index === 0 ? "0" : newPosition(index, generation),
  );
}

export const SEQUENCE_EXPANSION: FlowExpansion<"Sequence"> = {
  stages,
  deliveryLayers: flowLayers,
  positionsAfter,
};

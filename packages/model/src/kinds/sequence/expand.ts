import type { FlowExpansion } from "../../flow/expansion.ts";
import {
  CALL_IDENTITIES,
  destinationIdentity,
  newPosition,
  positionsOf,
  restructures,
} from "../../flow/positions.ts";
import { flowLayers, type Stage, toChannel } from "../../flow/stage.ts";
import { callOf } from "../../policy/call.ts";
import { awaitedBy, taskOf } from "../../policy/task.ts";
import { equalJson } from "../../resource/equal.ts";
import type { Manifest, Resource } from "../../resource/resource.ts";
import type { Step } from "./spec.ts";
import { destinationOf, hasUndo, taskOfStep } from "./step.ts";

/** Each step reads a Channel of its own, and replies into the next step's. */
function stages(flow: Resource<"Sequence">): Stage[] {
  const names = positionsOf(flow, flow.spec.steps).map(
    (position) => `${flow.metadata.name}-kn-sequence-${position}`,
  );
  const { steps, onFailure = "hold" } = flow.spec;
  const canUndo = steps.some(hasUndo);
  const lastWaitFor = steps.findLastIndex(({ waitFor }) => waitFor);
  return steps.map((step, index) => {
    const { name, delivery } = step;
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
      subscriber: destinationOf(step),
      call: callOf(step),
      ...taskOf({
        task: taskOfStep(step),
        undo: step.undo,
        onFailure: canUndo ? (step.onFailure ?? onFailure) : undefined,
        needsRunStart: index <= lastWaitFor || undefined,
      }),
      reply: feeds === undefined ? flow.spec.reply : toChannel(feeds),
    };
  });
}

/** A step that waits or fans out is known by its name. Undefined for a step that makes one call. */
function taskIdentityOf(step: Step): unknown {
  const task = taskOfStep(step);
  const awaited = step.waitFor && awaitedBy(step.waitFor);
  return task && { kind: task.kind, name: step.name, awaited };
}

function identitiesOf(
  { metadata, spec }: Manifest<"Sequence">,
  detailOf: (step: Step) => unknown,
): unknown[] {
  return spec.steps.map((step) => ({
    identity: taskIdentityOf(step) ?? destinationIdentity(step, metadata.namespace),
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
  // Events that wait in a step, or have made some of its calls, must finish that very step.
  const replacesTask = !equalJson(
    before.spec.steps.slice(1).map((step) => taskIdentityOf(step) ?? null),
    after.spec.steps.slice(1).map((step) => taskIdentityOf(step) ?? null),
  );
  if (!isRestructured && !replacesTask) return positionsOf(before, before.spec.steps);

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

import { randomUUID } from "node:crypto";
import {
  type CoordinatorMessage,
  type Flow,
  flowOf,
  type FlowName,
  isFlow,
  nameOf,
  type Resource,
  timestamp,
} from "@millrace/model";
import { type Mesh, runActors, type Service } from "@millrace/store";
import { decideFlow } from "./decide.ts";
import type { FlowEffect } from "./effects.ts";
import { performFlow } from "./perform.ts";

export function startCoordinatorService(mesh: Mesh): Service {
  const { resources } = mesh.store;

  /** Children name their flow too, so that an orphan has a coordinator to remove it. */
  function flowNames(): FlowName[] {
    const flows = [...resources.list("Sequence"), ...resources.list("Parallel")];
    const children = [...resources.list("Channel"), ...resources.list("Subscription")];
    return [...flows.map(nameOf), ...children.flatMap((child) => flowOf(child) ?? [])];
  }

  const actors = runActors<Flow["kind"], CoordinatorMessage, FlowEffect>(mesh, {
    service: "coordinator",
    kinds: ["Sequence", "Parallel"],
    names: flowNames,
    decide: (name, mail) =>
      decideFlow(name, resources, mail, { now: timestamp(new Date()), newUid: randomUUID }),
    perform: (effect) => performFlow(mesh, effect),
  });

  function wakeOwner(child: Resource): void {
    const flow = flowOf(child);
    if (flow) actors.wake(flow);
  }
  resources.on("status", wakeOwner);
  resources.on("spec", (resource) =>
    isFlow(resource) ? actors.wake(nameOf(resource)) : wakeOwner(resource),
  );

  return actors;
}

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
import { type Mesh, performCommon, runActors, type Service } from "@millrace/store";
import { decideFlow, type FlowEffect } from "./decide.ts";

export function startCoordinatorService(mesh: Mesh): Service {
  const { resources } = mesh.store;

  /** Children name their flow too, so that an orphan has a coordinator to remove it. */
  function flowNames(): FlowName[] {
    const flows = [...resources.list("Sequence"), ...resources.list("Parallel")];
    const children = [...resources.list("Channel"), ...resources.list("Subscription")];
    return [...flows.map(nameOf), ...children.flatMap((child) => flowOf(child) ?? [])];
  }

  const actors = runActors<Flow["kind"], CoordinatorMessage, FlowEffect>(mesh, {
    kinds: ["Sequence", "Parallel"],
    names: flowNames,
    decide: (name, mail) =>
      decideFlow(name, resources, mail, { now: timestamp(new Date()), newUid: randomUUID }),
    perform: (effect) =>
      effect.kind === "writeChild"
        ? resources.write(effect.child, effect.previous)
        : performCommon(mesh, effect),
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

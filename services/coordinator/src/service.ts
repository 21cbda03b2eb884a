import { randomUUID } from "node:crypto";
import {
  allChildren,
  type CoordinatorMessage,
  type FlowName,
  flowOf,
  isParent,
  nameOf,
  PARENT_KINDS,
  type ParentKind,
  type Resource,
  timestamp,
} from "@millrace/model";
import { carryOut, type Mesh, runActors, type Service } from "@millrace/store";
import { decideFlow } from "./decide/flow.ts";
import { performFlow } from "./perform/perform.ts";
import { startTickers } from "./ping/tickers.ts";

export function startCoordinatorService(mesh: Mesh): Service {
  const { resources } = mesh.store;

  /**
   * Includes the flows that children name as owner, so that an orphan has an actor to remove it.
   */
  function flowNames(): FlowName[] {
    const flows = PARENT_KINDS.flatMap((kind) => resources.list(kind));
    const children = allChildren(resources);
    return [...flows.map(nameOf), ...children.flatMap((child) => flowOf(child) ?? [])];
  }

  const actors = runActors<ParentKind, CoordinatorMessage>(mesh, {
    service: "coordinator",
    kinds: PARENT_KINDS,
    names: flowNames,
    turn(name, mail) {
      const context = { now: timestamp(new Date()), newUid: randomUUID };
      const decision = decideFlow(name, resources, mail, context);
      return carryOut(decision, (effect) => performFlow(mesh, effect));
    },
  });

  function wakeOwner(child: Resource): void {
    const flow = flowOf(child);
    if (flow) actors.wake(flow);
  }
  resources.on("status", wakeOwner);
  resources.on("spec", (resource) =>
    isParent(resource) ? actors.wake(nameOf(resource)) : wakeOwner(resource),
  );

  const tickers = startTickers(mesh);
  return {
    async stop() {
      await Promise.all([tickers.stop(), actors.stop()]);
    },
  };
}

import {
  allStagesOf,
  type Catalog,
  type CoordinatorMessage,
  childrenOf,
  type Decision,
  type FlowName,
  isForced,
  isRetiring,
  ownerOf,
} from "@millrace/model";
import { type CreationContext, childWrites } from "./children.ts";
import type { FlowEffect } from "./effects.ts";
import { report } from "./report.ts";
import { nextToRetire, retirements, windDown } from "./retire.ts";

/**
 * Decides one turn of the coordinator of a flow or a source. The coordinator
 * maintains the Channels and Subscriptions that the flow consists of, which are its children, and
 * makes the flow Ready when they all are.
 */
export function decideFlow(
  name: FlowName,
  catalog: Catalog,
  mail: readonly CoordinatorMessage[],
  creation: CreationContext,
): Decision<FlowEffect> {
  const { now } = creation;
  const flow = catalog.get(name);
  const children = childrenOf(catalog, name);

  // A stale coordinator can create a child after its flow has been deleted.
  const orphans = children.filter((child) => catalog.isDeleted(ownerOf(child)?.uid ?? ""));
  if (orphans.length > 0) return withoutWaiting(retirements(orphans, true, now));
  if (flow === undefined) return withoutWaiting([]);

  const stages = allStagesOf(flow, catalog);
  if (isRetiring(flow)) {
    if (children.length === 0) return withoutWaiting([{ kind: "erase", resource: flow }]);
    const force = isForced(flow);
    return withoutWaiting(
      retirements(force ? children : nextToRetire(stages, children), force, now),
    );
  }

  // These writes wake the coordinator again, and the status is left to that turn. Written now, it
  // would describe the children as they were before the writes.
  const writes = childWrites(flow, stages, children, creation);
  if (writes.length > 0) return withoutWaiting(writes);

  const { effects, waiting } = report(flow, stages, children, catalog, mail, now);
  return {
    effects: [...effects, ...windDown(stages, children, catalog, now)],
    waiting: waiting || stages.some(({ former }) => former),
  };
}

function withoutWaiting(effects: readonly FlowEffect[]): Decision<FlowEffect> {
  return { effects, waiting: false };
}

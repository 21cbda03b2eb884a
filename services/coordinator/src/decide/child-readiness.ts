import {
  type Assessment,
  awaits,
  type Catalog,
  type Child,
  conditionOf,
  isChannel,
  partName,
  type ResourceName,
  type Revision,
  readinessOf,
  sameRevision,
} from "@millrace/model";
import { findChild } from "./children.ts";

/** Whether one child is ready, from the point of view of its flow's status. */
export interface ChildReadiness {
  readonly name: ResourceName<Child["kind"]>;
  readonly label: string;
  readonly ready: Assessment;
  /** When the child's own Ready condition last changed. */
  readonly since?: string;
  /** The step's current revision, if the coordinator has received `stepReady` for it. */
  readonly reported?: Revision;
  /** The step's stored status says Ready, but its `stepReady` message has not arrived. */
  readonly isReportMissing?: boolean;
}

export function childReadinessOf(
  name: ResourceName<Child["kind"]>,
  children: readonly Child[],
  catalog: Catalog,
  reportedRevisions: readonly Revision[],
): ChildReadiness {
  const child = findChild(children, name.kind, name.name);
  if (child === undefined) {
    return { name, label: name.name, ready: awaits("Ready", "Pending", "it is being made") };
  }
  const since = conditionOf(catalog.recordOf(child)?.status, "Ready")?.lastTransitionTime;
  const member = { name, label: partName(child), ready: readinessOf(child, catalog), since };
  if (isChannel(child) || member.ready.status !== "True") return member;

  const revision = catalog.recordOf(child)?.revision;
  const reported = reportedRevisions.find((candidate) => sameRevision(revision, candidate));
  if (reported) return { ...member, reported };
  return {
    ...member,
    ready: awaits("Ready", "Pending", "it has not reported yet"),
    isReportMissing: true,
  };
}

/**
 * The child that the flow's status names: the first that failed, or else the first that is pending.
 */
export function leastReady(members: readonly ChildReadiness[]): ChildReadiness | undefined {
  return (
    members.find(({ ready }) => ready.status === "False") ??
    members.find(({ ready }) => ready.status === "Unknown")
  );
}

import {
  type Assessment,
  awaits,
  type Catalog,
  type Child,
  conditionOf,
  isChannel,
  partName,
  readinessOf,
  type ResourceName,
  type Revision,
  sameRevision,
} from "@millrace/model";
import { findChild } from "./children.ts";

/** One child, as its flow sees it. */
export interface ChildReadiness {
  readonly name: ResourceName<Child["kind"]>;
  readonly label: string;
  readonly ready: Assessment;
  /** When its own Ready last changed. */
  readonly since?: string;
  /** Set for a step whose `stepReady` has come, for the revision that it is now at. */
  readonly reported?: Revision;
  /** Its status says Ready, but its `stepReady` has not come. */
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

/** The one to blame, unless all are Ready. */
export function leastReady(members: readonly ChildReadiness[]): ChildReadiness | undefined {
  return (
    members.find(({ ready }) => ready.status === "False") ??
    members.find(({ ready }) => ready.status === "Unknown")
  );
}

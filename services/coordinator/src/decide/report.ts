import {
  type Catalog,
  type Child,
  type CommonEffect,
  type CoordinatorMessage,
  channelNamesOf,
  type Decision,
  type Input,
  isSource,
  type Parent,
  type ResourceName,
  type Stage,
  type SubscriptionKind,
  send,
  writeRecord,
} from "@millrace/model";
import { type ChildReadiness, childReadinessOf } from "./child-readiness.ts";
import { findChild } from "./children.ts";
import { flowStatus } from "./flow-status.ts";
import { sourceStatus } from "./source-status.ts";

/** Writes the flow's status, and asks each step whose `stepReady` was lost to send it again. */
export function report(
  flow: Parent,
  allStages: readonly Stage[],
  children: readonly Child[],
  catalog: Catalog,
  mail: readonly CoordinatorMessage[],
  now: string,
): Decision<CommonEffect> {
  const { namespace } = flow.metadata;
  const record = catalog.recordOf(flow);
  const reportedRevisions = [...(record?.reported ?? []), ...mail.map(({ revision }) => revision)];
  const member = (kind: Child["kind"], name: string): ChildReadiness =>
    childReadinessOf({ kind, namespace, name }, children, catalog, reportedRevisions);

  const stages = allStages.filter(({ former }) => !former);
  const channels = channelNamesOf(stages).map((name) => member("Channel", name));
  const subscriptions = stages.map(({ subscription }) => member("Subscription", subscription));
  const listeners = stages
    .filter(({ task }) => task?.kind === "waitFor")
    .map(({ subscription }) => member("Trigger", subscription));
  const inputs = outsideInputs(stages, children, catalog);
  const state = { channels, subscriptions, listeners, inputs, previous: record?.status };
  const status = isSource(flow)
    ? sourceStatus(flow, state, catalog, now)
    : flowStatus({ flow, ...state }, now);
  const reporters = [...subscriptions, ...listeners];
  const reported = reporters.flatMap((step) => step.reported ?? []);

  const reportRequests = reporters
    .filter(({ isReportMissing }) => isReportMissing)
    .map(({ name }) =>
      send({ to: name as ResourceName<SubscriptionKind>, message: { kind: "report" } }),
    );
  return {
    effects: [...writeRecord(flow, { status, reported }, record), ...reportRequests],
    waiting: reportRequests.length > 0,
  };
}

/** The resources that the steps refer to, without the flow's own Channels. */
function outsideInputs(
  stages: readonly Stage[],
  children: readonly Child[],
  catalog: Catalog,
): Input[] {
  return stages
    .flatMap(({ subscription }) => findChild(children, "Subscription", subscription) ?? [])
    .flatMap((child) => catalog.recordOf(child)?.status.inputs ?? [])
    .filter(({ kind, name }) => kind !== "Channel" || !findChild(children, kind, name));
}

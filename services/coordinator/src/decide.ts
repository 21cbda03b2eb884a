import {
  type Catalog,
  type Child,
  type CommonEffect,
  type CoordinatorMessage,
  channelNamesOf,
  childrenOf,
  type Decision,
  type Flow,
  type FlowName,
  type Input,
  isForced,
  isRetiring,
  ownerOf,
  send,
  stagesOf,
  writeRecord,
} from "@millrace/model";
import { type Births, childWrites, findChild, type WriteChild } from "./children.ts";
import { type Part, partOf } from "./parts.ts";
import { retirements } from "./retire.ts";
import { flowStatus } from "./status.ts";

export type FlowEffect = CommonEffect | WriteChild;

/** The coordinator: it keeps one flow's children, and is Ready when they all are. */
export function decideFlow(
  name: FlowName,
  catalog: Catalog,
  mail: readonly CoordinatorMessage[],
  births: Births,
): Decision<FlowEffect> {
  const flow = catalog.get(name);
  const children = childrenOf(catalog, name);

  // A stale coordinator can make a child after its flow has gone.
  const orphans = children.filter((child) => catalog.isDeleted(ownerOf(child)?.uid ?? ""));
  if (orphans.length > 0) return settled(retirements(orphans, [], true, births.now));
  if (flow === undefined) return settled([]);

  const stages = stagesOf(flow);
  if (isRetiring(flow)) {
    if (children.length === 0) return settled([{ kind: "erase", resource: flow }]);
    return settled(retirements(children, channelNamesOf(stages), isForced(flow), births.now));
  }

  // The status waits for the turn that these writes bring on, or it would speak of old children.
  const writes = childWrites(flow, stages, children, births);
  return writes.length > 0 ? settled(writes) : report(flow, children, catalog, mail, births.now);
}

function settled(effects: readonly FlowEffect[]): Decision<FlowEffect> {
  return { effects, waiting: false };
}

function report(
  flow: Flow,
  children: readonly Child[],
  catalog: Catalog,
  mail: readonly CoordinatorMessage[],
  now: string,
): Decision<FlowEffect> {
  const { namespace } = flow.metadata;
  const stages = stagesOf(flow);
  const record = catalog.recordOf(flow);
  const heard = [...(record?.reported ?? []), ...mail.map(({ revision }) => revision)];
  const part = (kind: Child["kind"], name: string): Part =>
    partOf({ kind, namespace, name }, children, catalog, heard);

  const channels = channelNamesOf(stages).map((name) => part("Channel", name));
  const subscriptions = stages.map(({ subscription }) => part("Subscription", subscription));
  const inputs = outsideInputs(children, catalog);
  const previous = record?.status;
  const status = flowStatus({ flow, channels, subscriptions, inputs, previous }, now);
  const reported = subscriptions.flatMap((step) => step.reported ?? []);

  const questions = subscriptions
    .filter(({ silent }) => silent)
    .map(({ name }) =>
      send({ to: { ...name, kind: "Subscription" }, message: { kind: "report" } }),
    );
  return {
    effects: [...writeRecord(flow, { status, reported }, record), ...questions],
    waiting: questions.length > 0,
  };
}

function outsideInputs(children: readonly Child[], catalog: Catalog): Input[] {
  return children
    .toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name, "en", { numeric: true }))
    .flatMap((child) => catalog.recordOf(child)?.status.inputs ?? [])
    .filter(({ kind, name }) => kind !== "Channel" || !findChild(children, kind, name));
}

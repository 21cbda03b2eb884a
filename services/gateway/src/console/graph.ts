import type { Graph, GraphStep, Served, Target } from "@millrace/api";
import {
  type Catalog,
  channelOf,
  describeWebhook,
  entryOf,
  flowOf,
  flowOfChildName,
  isChannel,
  isParent,
  isSubscription,
  pauseOf,
  replyDestinationOf,
  type Resource,
  type ResourceName,
  sameName,
  streamIdOf,
} from "@millrace/model";
import { readStreamCounters, type Store, type StreamCounters } from "@millrace/store";
import { countsWithin, totalOf } from "../dead-letters/select.ts";
import { scheduledOf } from "../resources/read/backlog.ts";
import { mustGet } from "../resources/read/lookup.ts";
import type { Presenter } from "../resources/read/present.ts";
import { outlineOf } from "./outline.ts";
import { withoutRelays } from "./relays.ts";
import { conditionsOf, type Step, stepsOf } from "./resource-stats.ts";

/** Costs two requests for each stream, however many Subscriptions or Triggers read it. */
export async function graphOf(
  store: Store,
  name: ResourceName,
  present: Presenter,
): Promise<Graph> {
  const { resources } = store;
  const counts = await countsWithin(store, name);
  const resource = mustGet(resources, name);
  const steps = stepsOf(resources, resource);

  const streamIdAt = ({ subscription }: Step): string | undefined => {
    const channel = resources.get(channelOf(subscription));
    return channel && streamIdOf(channel);
  };
  const entry = entryStreamIdOf(resources, resource);
  const countersByStream = await readAllCounters(store, [entry, ...steps.map(streamIdAt)]);
  const scheduled = await Promise.all(
    steps.map(({ subscription }) => scheduledOf(store, subscription)),
  );

  const graphSteps = steps.map((step, index): GraphStep => {
    const { subscription, ...place } = step;
    const served = present(subscription);
    const consumer = countersByStream
      .get(streamIdAt(step))
      ?.consumers.get(subscription.metadata.uid);
    const leaves = step.stage?.feeds === undefined;
    return {
      ...place,
      ...conditionsOf(served),
      ...targetsOf(resources, step),
      subscriber: subscription.spec.subscriber,
      ...outlineOf(subscription),
      reply: leaves ? replyDestinationOf(subscription) : undefined,
      backlog: consumer?.backlog ?? 0,
      scheduled: scheduled[index],
      deliveries: consumer?.deliveries,
      deadLetters: totalOf(counts.filter((each) => isLetterOf(step.name, each.subscription))),
      // An edit of its flow can change where a field comes from, and leave the step as it is.
      version: `${resource.metadata.generation}.${served.metadata.resourceVersion}`,
    };
  });

  const served = present(resource);
  const holders = isSubscription(resource) ? graphSteps : [...countersByStream.values()];
  return {
    ...conditionsOf(served),
    backlog: holders.reduce((sum, each) => sum + (each?.backlog ?? 0), 0),
    scheduled: scheduled.reduce(
      (sum, each) => (each === undefined ? sum : (sum ?? 0) + each),
      undefined,
    ),
    deadLetters: totalOf(counts),
    accepted: countersByStream.get(entry)?.stored,
    address: served.status.address,
    ticks: served.kind === "PingSource" ? ticksOf(served) : undefined,
    webhook: served.kind === "WebhookSource" ? webhookOf(served) : undefined,
    isPaused: resource.pausedSince !== undefined,
    partOf: flowOf(resource),
    steps: isParent(resource) ? withoutRelays(graphSteps) : graphSteps,
  };
}

function ticksOf({ spec, status }: Served<"PingSource">): Graph["ticks"] {
  const zone = spec.schedule.includes("TZ=") ? "" : ` in ${spec.timezone ?? "UTC"}`;
  return { schedule: spec.schedule.trim() + zone, last: status.lastScheduleTime };
}

function webhookOf({ spec, status }: Served<"WebhookSource">): Graph["webhook"] {
  return { details: describeWebhook(spec), refusals: status.refusals };
}

/** A flow's graph has no box for a `waitFor`'s Trigger, which has the same name as the step. */
function isLetterOf(step: ResourceName, failedAt: ResourceName): boolean {
  const isListener = failedAt.kind === "Trigger" && flowOfChildName(failedAt) !== undefined;
  return sameName(step, failedAt) || (isListener && failedAt.name === step.name);
}

function entryStreamIdOf(catalog: Catalog, resource: Resource): string | undefined {
  if (isChannel(resource)) return resource.metadata.uid;
  if (!isParent(resource)) return undefined;
  return catalog.get(entryOf({ ...resource.metadata, kind: resource.kind }))?.metadata.uid;
}

async function readAllCounters(
  { jetStream }: Store,
  streamIds: readonly (string | undefined)[],
): Promise<Map<string | undefined, StreamCounters | undefined>> {
  const countersByStream = new Map<string | undefined, StreamCounters | undefined>();
  for (const streamId of new Set(streamIds)) {
    if (streamId !== undefined)
      countersByStream.set(streamId, await readStreamCounters(jetStream, streamId));
  }
  return countersByStream;
}

function targetsOf(
  catalog: Catalog,
  { subscription, name, stage }: Step,
): Pick<GraphStep, "target" | "pausedBy"> {
  const flow = flowOf(subscription);
  // A former step's label may be another step's by now, so it goes with its whole flow.
  const step = stage?.former || stage?.role === "sink" ? undefined : stage?.label;
  const target: Target = flow ? { ...flow, step } : name;
  const pause = pauseOf(subscription, catalog);
  return { target, pausedBy: pause && (flow && sameName(pause.of, flow) ? target : pause.of) };
}

import { expansionOf } from "../kinds/expansion-table.ts";
import { apiVersionOf } from "../kinds/spellings.ts";
import { mergeLayers } from "../policy/delivery.ts";
import { taskOf } from "../policy/task.ts";
import type { Manifest, Parent } from "../resource/resource.ts";
import { stageLayers } from "./expand.ts";
import { STEP_ANNOTATION } from "./flow.ts";
import { type Stage, stepAnnotationOf, toChannel } from "./stage.ts";

export function subscriptionManifest(flow: Parent, stage: Stage): Manifest<"Subscription"> {
  const step = stepAnnotationOf(stage);
  const annotations = stage.role === "sink" ? undefined : { [STEP_ANNOTATION]: step };
  const { namespace } = flow.metadata;
  return {
    apiVersion: apiVersionOf("Subscription"),
    kind: "Subscription",
    metadata: { namespace, name: stage.subscription, annotations },
    spec: {
      channel: { apiVersion: apiVersionOf("Channel"), kind: "Channel", name: stage.channel },
      subscriber: stage.subscriber,
      ...stage.call,
      ...taskOf(stage),
      reply: stage.reply,
      delivery: mergeLayers(stageLayers(flow, stage)),
    },
  };
}

/** The Trigger that hears the events which a `waitFor` awaits. It has its step's name. */
export function listenerManifest(flow: Parent, stage: Stage): Manifest<"Trigger"> | undefined {
  if (stage.task?.kind !== "waitFor") return undefined;
  const { broker, type, filters = [], key, eventKey = key } = stage.task;
  const { deadLetterSink } = mergeLayers(stageLayers(flow, stage));
  const annotations = { [STEP_ANNOTATION]: stage.label };
  return {
    apiVersion: apiVersionOf("Trigger"),
    kind: "Trigger",
    metadata: { namespace: flow.metadata.namespace, name: stage.subscription, annotations },
    spec: {
      broker,
      filters: type === undefined ? filters : [{ exact: { type } }, ...filters],
      subscriber: toChannel(stage.channel),
      listen: { step: stage.subscription, eventKey },
      // Any `delivery` keeps it from inheriting the Broker's cap on its backlog.
      delivery: { retry: 0, deadLetterSink },
    },
  };
}

export function channelManifest(parent: Parent, name: string): Manifest<"Channel"> {
  return {
    apiVersion: apiVersionOf("Channel"),
    kind: "Channel",
    metadata: { namespace: parent.metadata.namespace, name },
    spec: expansionOf(parent.kind).channelSpec?.(parent) ?? {},
  };
}

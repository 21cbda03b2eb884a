import { expansionOf } from "../kinds/expansion-table.ts";
import { apiVersionOf } from "../kinds/spellings.ts";
import { mergeLayers } from "../policy/delivery.ts";
import type { Manifest, Parent } from "../resource/resource.ts";
import { stageLayers } from "./expand.ts";
import { STEP_ANNOTATION } from "./flow.ts";
import { type Stage, stepAnnotationOf } from "./stage.ts";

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
      reply: stage.reply,
      delivery: mergeLayers(stageLayers(flow, stage)),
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

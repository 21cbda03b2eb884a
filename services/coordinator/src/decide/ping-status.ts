import {
  awaits,
  type Catalog,
  conclude,
  distinctInputs,
  fails,
  holds,
  type PingSource,
  type PingSourceStatus,
  pingIdentity,
  resolveDestination,
  uriOf,
} from "@millrace/model";
import { leastReady } from "./child-readiness.ts";
import type { ParentState } from "./flow-status.ts";

/** Knative's `Deployed` speaks of its adapter. Here the children do that work. */
export function pingStatus(
  source: PingSource,
  { channels, subscriptions, inputs, previous }: ParentState,
  catalog: Catalog,
  now: string,
): PingSourceStatus {
  const { metadata, spec } = source;
  const { target, problem } = resolveDestination(spec.sink, metadata.namespace, catalog);
  const blocker = leastReady([...channels, ...subscriptions]);
  const assessments = [
    target ? holds("SinkProvided") : fails("SinkProvided", "NotFound", `sink: ${problem}`),
    blocker
      ? awaits("Deployed", "Pending", `${blocker.label}: ${blocker.ready.message}`)
      : holds("Deployed"),
  ];
  return {
    observedGeneration: metadata.generation,
    conditions: conclude(assessments, previous, now),
    sinkUri: target && uriOf(target),
    ceAttributes: [pingIdentity(source)],
    inputs: distinctInputs(inputs),
  };
}

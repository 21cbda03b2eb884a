import {
  type Assessment,
  type Catalog,
  conclude,
  distinctInputs,
  fails,
  holds,
  type PingSourceStatus,
  pingIdentity,
  prefixed,
  type Resource,
  resolveSink,
  type SourceKind,
  uriOf,
} from "@millrace/model";
import { leastReady } from "./child-readiness.ts";
import type { ParentState } from "./flow-status.ts";

/** In Knative, `Deployed` describes the source's adapter pod. Here it describes the children. */
export function sourceStatus(
  source: Resource<SourceKind>,
  { channels, subscriptions, inputs, previous }: ParentState,
  catalog: Catalog,
  now: string,
): PingSourceStatus {
  const { metadata, spec } = source;
  const { target, problem, suggestion } = resolveSink(spec.sink, metadata.namespace, catalog);
  const blocker = leastReady([...channels, ...subscriptions]);
  const unresolved = prefixed("sink", { message: problem, suggestion });
  const assessments: Assessment[] = [
    target
      ? holds("SinkProvided")
      : fails("SinkProvided", "NotFound", unresolved.message, unresolved.suggestion),
    blocker
      ? {
          type: "Deployed",
          status: "Unknown",
          reason: "Pending",
          ...prefixed(blocker.label, blocker.ready),
        }
      : holds("Deployed"),
  ];
  return {
    observedGeneration: metadata.generation,
    conditions: conclude(assessments, previous, now),
    sinkUri: target && uriOf(target),
    ceAttributes: source.kind === "PingSource" ? [pingIdentity(source)] : undefined,
    inputs: distinctInputs(inputs),
  };
}

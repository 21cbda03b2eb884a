import { flowOf, STEP_ANNOTATION } from "../flow/flow.ts";
import { nameOf, type Resource } from "./resource.ts";

export const METRIC_LABELS = ["namespace", "kind", "name", "flow", "step"] as const;

export type MetricLabels = Partial<Record<(typeof METRIC_LABELS)[number], string>>;

/** How every service names a resource in its metrics. */
export function metricLabelsOf(resource: Resource): MetricLabels {
  const { namespace, kind, name } = nameOf(resource);
  const flow = flowOf(resource)?.name;
  if (flow === undefined) return { namespace, kind, name };
  const step = resource.metadata.annotations?.[STEP_ANNOTATION];
  return { namespace, kind, name, flow, ...(step !== undefined && { step }) };
}

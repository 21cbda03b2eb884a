import {
  METRIC_LABELS,
  metricLabelsOf,
  nameOf,
  type Resource,
  type ResourceName,
} from "@millrace/model";
import type { Family, Metrics } from "@millrace/runtime/metrics";
import type { Store } from "@millrace/store";

/** Counts one request to a resource, under one value of the metric's own label. */
type Count = (to: ResourceName, value: string | number) => void;

interface Counts {
  readonly resource: Resource | undefined;
  readonly byValue: Map<string | number, number>;
}

/** All addresses that name no resource share this key, so that callers cannot create labels. */
const UNKNOWN_ADDRESS = "";

/** Returns a callback that counts ingress's answers, by resource and status. */
export function countIngress(metrics: Metrics, store: Store): Count {
  return countByResource(metrics, store, "code", {
    name: "millrace_ingress_requests_total",
    help: "Requests that brought events over HTTP, by the status of the answer. 202 is accepted, or 200 for a webhook.",
  });
}

export function countWebhookRefusals(metrics: Metrics, store: Store): Count {
  return countByResource(metrics, store, "cause", {
    name: "millrace_webhook_refusals_total",
    help: "Requests that a WebhookSource refused, by cause.",
  });
}

function countByResource(
  metrics: Metrics,
  { resources }: Store,
  label: string,
  family: Family,
): Count {
  const countsByResource = new Map<string, Counts>();
  const report = metrics.counter({ ...family, labelNames: [...METRIC_LABELS, label] });

  resources.on("spec", (changed) => {
    const { uid } = changed.metadata;
    if (resources.get(nameOf(changed))?.metadata.uid !== uid) countsByResource.delete(uid);
  });

  metrics.onScrape(() => {
    for (const { resource, byValue } of countsByResource.values()) {
      const labels = resource && metricLabelsOf(resource);
      for (const [value, count] of byValue) report({ ...labels, [label]: String(value) }, count);
    }
  });

  return (to, value) => {
    const resource = resources.get(to);
    const uid = resource?.metadata.uid ?? UNKNOWN_ADDRESS;
    const counts: Counts = countsByResource.get(uid) ?? { resource, byValue: new Map() };
    counts.byValue.set(value, (counts.byValue.get(value) ?? 0) + 1);
    countsByResource.set(uid, counts);
  };
}

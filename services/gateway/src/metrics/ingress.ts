import { METRIC_LABELS, metricLabelsOf, nameOf, type Resource } from "@millrace/model";
import type { Metrics } from "@millrace/runtime/metrics";
import type { Store } from "@millrace/store";
import type { OnAnswer } from "../ingress/ingress.ts";

interface IngressCounts {
  readonly resource: Resource | undefined;
  readonly byStatus: Map<number, number>;
}

/** All addresses that name no resource share this key, so that callers cannot create labels. */
const UNKNOWN_ADDRESS = "";

/** Returns a callback that counts ingress's answers, by resource and status. */
export function countIngress(metrics: Metrics, { resources }: Store): OnAnswer {
  const countsByResource = new Map<string, IngressCounts>();
  const report = metrics.counter({
    name: "millrace_ingress_requests_total",
    help: "Requests that brought events over HTTP, by the status of the answer. 202 is accepted.",
    labelNames: [...METRIC_LABELS, "code"],
  });

  resources.on("spec", (changed) => {
    const { uid } = changed.metadata;
    if (resources.get(nameOf(changed))?.metadata.uid !== uid) countsByResource.delete(uid);
  });

  metrics.onScrape(() => {
    for (const { resource, byStatus } of countsByResource.values()) {
      const labels = resource && metricLabelsOf(resource);
      for (const [code, count] of byStatus) report({ ...labels, code: String(code) }, count);
    }
  });

  return (to, status) => {
    const resource = resources.get(to);
    const uid = resource?.metadata.uid ?? UNKNOWN_ADDRESS;
    const counts: IngressCounts = countsByResource.get(uid) ?? { resource, byStatus: new Map() };
    counts.byStatus.set(status, (counts.byStatus.get(status) ?? 0) + 1);
    countsByResource.set(uid, counts);
  };
}

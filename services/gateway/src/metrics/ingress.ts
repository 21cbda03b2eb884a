import { type Kind, METRIC_LABELS, metricLabelsOf, nameOf, type Resource } from "@millrace/model";
import type { Metrics } from "@millrace/runtime/metrics";
import type { Store } from "@millrace/store";
import type { FastifyRequest, onResponseHookHandler } from "fastify";

interface Tally {
  readonly resource: Resource | undefined;
  readonly byStatus: Map<number, number>;
}

/** Stands for every address that names nothing, so that no stranger chooses a label. */
const NOWHERE = "";

/** Returns the hook that counts the answers of the ingress routes. */
export function countIngress(metrics: Metrics, { resources }: Store): onResponseHookHandler {
  const tallies = new Map<string, Tally>();
  const report = metrics.counter({
    name: "millrace_ingress_requests_total",
    help: "Requests that brought events over HTTP, by the status of the answer. 202 is accepted.",
    labelNames: [...METRIC_LABELS, "code"],
  });

  resources.on("spec", (changed) => {
    const { uid } = changed.metadata;
    if (resources.get(nameOf(changed))?.metadata.uid !== uid) tallies.delete(uid);
  });

  metrics.onScrape(() => {
    for (const { resource, byStatus } of tallies.values()) {
      const labels = resource && metricLabelsOf(resource);
      for (const [code, count] of byStatus) report({ ...labels, code: String(code) }, count);
    }
  });

  function addressed({ routeOptions, params }: FastifyRequest): Resource | undefined {
    const { kind } = routeOptions.config as { kind?: Kind };
    const { namespace, name } = params as { namespace: string; name: string };
    return kind && resources.get({ kind, namespace, name });
  }

  return (request, { statusCode }, done) => {
    if (request.method === "POST") {
      const resource = addressed(request);
      const uid = resource?.metadata.uid ?? NOWHERE;
      const tally: Tally = tallies.get(uid) ?? { resource, byStatus: new Map() };
      tally.byStatus.set(statusCode, (tally.byStatus.get(statusCode) ?? 0) + 1);
      tallies.set(uid, tally);
    }
    done();
  };
}

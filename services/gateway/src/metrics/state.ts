import { once } from "node:events";
import {
  type Assessment,
  isChannel,
  isPassive,
  METRIC_LABELS,
  metricLabelsOf,
  ownerOf,
  type Resource,
} from "@millrace/model";
import { messageOf, PresenceWatcher } from "@millrace/runtime";
import type { Metrics, Report } from "@millrace/runtime/metrics";
import type { Mesh } from "@millrace/store";
import { deliveringAt, type MissingSecretOf } from "../resources/read/delivering.ts";
import { inScope } from "../resources/read/lookup.ts";
import { readinessAt } from "../resources/read/readiness.ts";
import { type MeshStats, readMeshStats } from "./mesh-stats.ts";

type StateMetric =
  | "available"
  | "ready"
  | "delivering"
  | "backlog"
  | "scheduled"
  | "oldest"
  | "deadLetters"
  | "awaitingSink"
  | "fill"
  | "stored";

/** Well inside the 10 s that Prometheus gives a scrape. */
const READ_TIMEOUT_MS = 3_000;

/** Reports the state of the whole mesh at each scrape, until the function it returns is called. */
export function reportState(
  metrics: Metrics,
  mesh: Mesh,
  missingSecretOf: MissingSecretOf,
): () => void {
  const { resources, layout } = mesh.store;
  const report = declare(metrics);
  const dispatchers = new PresenceWatcher(mesh.bus, layout.members("subscription"));

  function reportResource(resource: Resource, meshStats: MeshStats): void {
    const { uid } = resource.metadata;
    const labels = metricLabelsOf(resource);
    const reportCondition = (to: Report, { status, reason = "" }: Assessment): void =>
      status === "True" ? to(labels, 1) : to({ ...labels, reason }, 0);

    reportCondition(report.ready, readinessAt(resource, mesh.store));
    const delivering = deliveringAt(resource, mesh.store, { dispatchers, missingSecretOf });
    if (delivering) reportCondition(report.delivering, delivering);

    const waiting = meshStats.waiting.get(uid);
    if (waiting) {
      report.backlog(labels, waiting.backlog);
      report.oldest(labels, waiting.oldestMs / 1_000);
    }
    const scheduled = meshStats.scheduled.get(uid);
    if (scheduled !== undefined) report.scheduled(labels, scheduled);
    report.deadLetters(labels, meshStats.deadLetters.get(uid) ?? 0);
    const stored = meshStats.stored.get(uid);
    if (stored !== undefined) report.stored(labels, stored);
    const awaitingSink = meshStats.awaitingSink.get(uid);
    if (awaitingSink) report.awaitingSink(labels, awaitingSink);
  }

  metrics.onScrape(async () => {
    const meshStats = await readInTime(mesh);
    report.available({}, meshStats ? 1 : 0);
    if (meshStats === undefined) return;
    report.fill({}, meshStats.storedLetters / resources.settings.maxDeadLetters);
    for (const resource of inScope(resources, {})) {
      if (isMeasured(resource)) reportResource(resource, meshStats);
    }
  });
  return () => dispatchers.stop();
}

function declare(metrics: Metrics): Record<StateMetric, Report> {
  const gauge = (name: string, help: string, ...more: string[]): Report =>
    metrics.gauge({ name, help, labelNames: [...METRIC_LABELS, ...more] });
  return {
    available: gauge(
      "millrace_state_available",
      "1 if this scrape could read the mesh's state from JetStream. At 0, that state is left out.",
    ),
    ready: gauge("millrace_ready", "1 if it is Ready, else 0 with the reason.", "reason"),
    delivering: gauge(
      "millrace_delivering",
      "1 if its events are getting through, else 0 with the reason.",
      "reason",
    ),
    backlog: gauge("millrace_backlog", "Events that are accepted, and not yet delivered or dead."),
    scheduled: gauge(
      "millrace_scheduled",
      "Events that a delay, until or waitFor holds on purpose. They are not in the backlog.",
    ),
    oldest: gauge(
      "millrace_oldest_waiting_seconds",
      "How long the oldest event of the backlog has been in its channel.",
    ),
    deadLetters: gauge("millrace_dead_letters", "Dead letters that are stored."),
    awaitingSink: gauge(
      "millrace_dead_letters_awaiting_sink",
      "Dead letters that the sink has neither taken nor refused. Left out at zero.",
    ),
    fill: gauge(
      "millrace_dead_letter_store_fill_ratio",
      "The part of --max-dead-letters that is used. At 1, failed events stay in their channel.",
    ),
    stored: metrics.counter({
      name: "millrace_accepted_events_total",
      help: "Events that JetStream has stored at this address, however they came.",
      labelNames: METRIC_LABELS,
    }),
  };
}

/** An Endpoint or EventTransform holds no events, and a flow's Channels would only repeat its steps. */
function isMeasured(resource: Resource): boolean {
  return !isPassive(resource) && !(isChannel(resource) && ownerOf(resource));
}

/**
 * Returns undefined if the stats cannot be read in time. Stale values would look current, so the
 * scrape then reports none.
 */
async function readInTime({ store, log }: Mesh): Promise<MeshStats | undefined> {
  if (!store.connected) return undefined;
  const signal = AbortSignal.timeout(READ_TIMEOUT_MS);
  const expiry = once(signal, "abort").then(() => Promise.reject(signal.reason as Error));
  try {
    return await Promise.race([readMeshStats(store, signal), expiry]);
  } catch (error) {
    log.warn(`cannot read the mesh's state for /metrics: ${messageOf(error)}`);
    return undefined;
  }
}

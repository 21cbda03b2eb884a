import {
  equalJson,
  METRIC_LABELS,
  type MetricLabels,
  metricLabelsOf,
  nameOf,
  type Resource,
  type ResourceName,
  routesOf,
} from "@millrace/model";
import type { Distribution, Family, Metrics } from "@millrace/runtime/metrics";
import type { Store } from "@millrace/store";
import type { Observer } from "../dispatch/observe/observer.ts";
import { RESULTS, type Result, resultOf, SINK_RESULTS } from "./result.ts";

type Counts = Partial<Record<Result, number>>;

/** What this replica has done for one Subscription. */
interface DeliveryCounts {
  readonly labels: MetricLabels;
  readonly toSubscriber: Counts;
  readonly toSink: Counts;
  readonly duration: Distribution;
  filterErrors?: number;
}

const DELIVERIES: Family = {
  name: "millrace_deliveries_total",
  help: "Attempts to deliver an event: delivered, skipped, scheduled, stopped by a missing reply, retried or dead.",
  labelNames: [...METRIC_LABELS, "outcome"],
};

const SINK_DELIVERIES: Family = {
  name: "millrace_sink_deliveries_total",
  help: "Attempts to take a dead letter to its sink: delivered, retried or refused.",
  labelNames: [...METRIC_LABELS, "outcome"],
};

const FILTER_ERRORS: Family = {
  name: "millrace_filter_errors_total",
  help: "Events that counted as no match for a Trigger, because a jsonata filter failed.",
  labelNames: METRIC_LABELS,
};

const DURATION: Family = {
  name: "millrace_delivery_duration_seconds",
  help: "How long an attempt to deliver an event took, passing on its reply included.",
  labelNames: METRIC_LABELS,
};

/** The last bucket is the default delivery `timeout`. */
const BUCKETS_SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 300];

/** Counts and times each attempt. */
export function measureDeliveries(metrics: Metrics, { resources, bindings }: Store): Observer {
  const deliveries = metrics.counter(DELIVERIES);
  const sinkDeliveries = metrics.counter(SINK_DELIVERIES);
  const filterErrorsTotal = metrics.counter(FILTER_ERRORS);
  const durationOf = metrics.histogram(DURATION, BUCKETS_SECONDS);
  const countsByUid = new Map<string, DeliveryCounts>();

  function find(name: ResourceName, uid: string): Resource | undefined {
    const resource = resources.get(name);
    return resource?.metadata.uid === uid ? resource : undefined;
  }

  function countsOf(name: ResourceName, uid: string): DeliveryCounts | undefined {
    const known = countsByUid.get(uid);
    if (known) return known;
    const resource = find(name, uid);
    if (resource === undefined) return undefined;
    const labels = metricLabelsOf(resource);
    const counted = { labels, toSubscriber: {}, toSink: {}, duration: durationOf(labels) };
    countsByUid.set(uid, counted);
    return counted;
  }

  // A Subscription that is deleted loses its series, and a step that is renamed starts new ones.
  resources.on("spec", (changed) => {
    const { uid } = changed.metadata;
    const counted = countsByUid.get(uid);
    const now = find(nameOf(changed), uid);
    if (counted === undefined || (now && equalJson(metricLabelsOf(now), counted.labels))) return;
    counted.duration.remove();
    countsByUid.delete(uid);
  });

  metrics.onScrape(() => {
    // Every series starts at 0, because Prometheus misses a counter's first increase otherwise.
    for (const { subscription, revision } of bindings.list()) countsOf(subscription, revision.uid);
    for (const { labels, toSubscriber, toSink, filterErrors } of countsByUid.values()) {
      for (const outcome of RESULTS) deliveries({ ...labels, outcome }, toSubscriber[outcome] ?? 0);
      // Few Subscriptions can skip or schedule an event, so these appear only once one has.
      for (const outcome of ["skipped", "scheduled"] as const) {
        if (toSubscriber[outcome]) deliveries({ ...labels, outcome }, toSubscriber[outcome]);
      }
      if (filterErrors) filterErrorsTotal(labels, filterErrors);
      if (Object.keys(toSink).length === 0) continue;
      for (const outcome of SINK_RESULTS) {
        sinkDeliveries({ ...labels, outcome }, toSink[outcome] ?? 0);
      }
    }
  });

  return (info) => {
    const startMs = performance.now();
    const countsNow = (): DeliveryCounts | undefined =>
      countsOf(info.subscription, info.policy.revision.uid);
    const count = (counted: DeliveryCounts | undefined, result: Result): void => {
      const counts = info.toSink ? counted?.toSink : counted?.toSubscriber;
      if (counts) counts[result] = (counts[result] ?? 0) + 1;
    };
    return {
      end(outcome) {
        const result = resultOf(info, outcome);
        if (result === undefined || result === "continued") return;
        // A step that makes several calls is counted by its calls.
        const isCall = outcome.kind === "interrupted" || !outcome.isSummary;
        if (!isCall && routesOf(info.policy.action).length > 0 && result !== "skipped") return;
        const counted = countsNow();
        if (result !== "dead") count(counted, result);
        if (counted && outcome.kind === "accepted" && outcome.filterError !== undefined) {
          counted.filterErrors = (counted.filterErrors ?? 0) + 1;
        }
        if (isCall && !info.toSink && result !== "skipped" && info.attempt > 0)
          counted?.duration.observe((performance.now() - startMs) / 1_000);
      },
      letterStored: () => count(countsNow(), "dead"),
    };
  };
}

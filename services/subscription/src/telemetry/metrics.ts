import {
  equalJson,
  METRIC_LABELS,
  type MetricLabels,
  metricLabelsOf,
  nameOf,
  type Resource,
  type ResourceName,
} from "@millrace/model";
import type { Distribution, Family, Metrics } from "@millrace/runtime/metrics";
import type { Store } from "@millrace/store";
import type { Observer } from "../dispatch/watching/observer.ts";
import { RESULTS, type Result, resultOf, SINK_RESULTS } from "./result.ts";

type Counts = Partial<Record<Result, number>>;

/** What this replica has done for one Subscription. */
interface Tally {
  readonly labels: MetricLabels;
  readonly toSubscriber: Counts;
  readonly toSink: Counts;
  readonly duration: Distribution;
}

const DELIVERIES: Family = {
  name: "millrace_deliveries_total",
  help: "Attempts to deliver an event: delivered, stopped by a missing reply, retried or dead.",
  labelNames: [...METRIC_LABELS, "outcome"],
};

const SINK_DELIVERIES: Family = {
  name: "millrace_sink_deliveries_total",
  help: "Attempts to take a dead letter to its sink: delivered, retried or refused.",
  labelNames: [...METRIC_LABELS, "outcome"],
};

const DURATION: Family = {
  name: "millrace_delivery_duration_seconds",
  help: "How long an attempt to deliver an event took, passing on its reply included.",
  labelNames: METRIC_LABELS,
};

/** The last is the default `timeout`. */
const BUCKETS_SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 300];

/** Counts and times each attempt. */
export function measureDeliveries(metrics: Metrics, { resources, floors }: Store): Observer {
  const deliveries = metrics.counter(DELIVERIES);
  const sinkDeliveries = metrics.counter(SINK_DELIVERIES);
  const durationOf = metrics.histogram(DURATION, BUCKETS_SECONDS);
  const tallies = new Map<string, Tally>();

  function find(name: ResourceName, uid: string): Resource | undefined {
    const resource = resources.get(name);
    return resource?.metadata.uid === uid ? resource : undefined;
  }

  function tallyOf(name: ResourceName, uid: string): Tally | undefined {
    const known = tallies.get(uid);
    if (known) return known;
    const resource = find(name, uid);
    if (resource === undefined) return undefined;
    const labels = metricLabelsOf(resource);
    const tally = { labels, toSubscriber: {}, toSink: {}, duration: durationOf(labels) };
    tallies.set(uid, tally);
    return tally;
  }

  // A Subscription that is deleted loses its series, and a step that is renamed starts new ones.
  resources.on("spec", (changed) => {
    const { uid } = changed.metadata;
    const tally = tallies.get(uid);
    const now = find(nameOf(changed), uid);
    if (tally === undefined || (now && equalJson(metricLabelsOf(now), tally.labels))) return;
    tally.duration.remove();
    tallies.delete(uid);
  });

  metrics.onScrape(() => {
    // Prometheus sees a counter's first rise only if it has seen the zero.
    for (const { subscription, revision } of floors.list()) tallyOf(subscription, revision.uid);
    for (const { labels, toSubscriber, toSink } of tallies.values()) {
      for (const outcome of RESULTS) deliveries({ ...labels, outcome }, toSubscriber[outcome] ?? 0);
      if (Object.keys(toSink).length === 0) continue;
      for (const outcome of SINK_RESULTS) {
        sinkDeliveries({ ...labels, outcome }, toSink[outcome] ?? 0);
      }
    }
  });

  return (occasion) => {
    const startMs = performance.now();
    const tallyNow = (): Tally | undefined =>
      tallyOf(occasion.subscription, occasion.policy.revision.uid);
    const count = (tally: Tally | undefined, result: Result): void => {
      const counts = occasion.toSink ? tally?.toSink : tally?.toSubscriber;
      if (counts) counts[result] = (counts[result] ?? 0) + 1;
    };
    return {
      end(outcome) {
        const result = resultOf(occasion, outcome);
        if (result === undefined) return;
        const tally = tallyNow();
        if (result !== "dead") count(tally, result);
        if (!occasion.toSink) tally?.duration.observe((performance.now() - startMs) / 1_000);
      },
      letterStored: () => count(tallyNow(), "dead"),
    };
  };
}

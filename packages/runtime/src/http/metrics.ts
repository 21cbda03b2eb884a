import { collectDefaultMetrics, Counter, Gauge, type Histogram, Registry } from "prom-client";
import type { Answer } from "./health.ts";
import { type Distribution, type Labels, SeriesHistogram } from "./histogram.ts";

export type { Distribution, Labels };

export interface Family {
  readonly name: string;
  readonly help: string;
  readonly labelNames?: readonly string[];
}

/** Adds one series to the scrape that is being made. */
export type Report = (labels: Labels, value: number) => void;

/**
 * The default metrics that are left out. Some break Prometheus' naming rules, and the others need a
 * timer that fires constantly.
 */
const UNWANTED = /^nodejs_(active|eventloop)_/;
const RARELY_MS = 3_600_000;

/**
 * What one process shows at `/metrics`. Counters and gauges are emptied at each scrape, and the
 * functions given to `onScrape` fill them in from their own numbers. So counting an event is a
 * plain increment, and a deleted resource leaves no series behind.
 */
export class Metrics {
  readonly #registry = new Registry();
  readonly #refilled: (Counter | Gauge)[] = [];
  readonly #collectors: (() => void | Promise<void>)[] = [];
  #scraping: Promise<Answer> | undefined;

  constructor() {
    collectDefaultMetrics({ register: this.#registry, eventLoopMonitoringPrecision: RARELY_MS });
    for (const { name } of this.#registry.getMetricsAsArray()) {
      if (UNWANTED.test(name)) this.#registry.removeSingleMetric(name);
    }
  }

  counter(family: Family): Report {
    const counter = new Counter({ ...family, registers: [this.#registry] });
    this.#refilled.push(counter);
    return (labels, total) => counter.inc(labels, total);
  }

  gauge(family: Family): Report {
    const gauge = new Gauge({ ...family, registers: [this.#registry] });
    this.#refilled.push(gauge);
    return (labels, value) => gauge.set(labels, value);
  }

  /** Returns a function that makes one labelled series. It shows from its first observation on. */
  histogram(family: Family, bounds: readonly number[]): (labels: Labels) => Distribution {
    const histogram = new SeriesHistogram(family.name, family.help, bounds);
    // The registry needs only a name and `get`, though its type asks for one of its own classes.
    this.#registry.registerMetric(histogram as unknown as Histogram);
    return (labels) => histogram.seriesOf(labels);
  }

  onScrape(collect: () => void | Promise<void>): void {
    this.#collectors.push(collect);
  }

  /** Requests that arrive during a scrape share its result, so they add no work. */
  scrape(): Promise<Answer> {
    return (this.#scraping ??= this.#collect().finally(() => (this.#scraping = undefined)));
  }

  async #collect(): Promise<Answer> {
    for (const metric of this.#refilled) metric.reset();
    await Promise.all(this.#collectors.map(async (collect) => collect()));
    return { status: 200, type: this.#registry.contentType, body: await this.#registry.metrics() };
  }
}

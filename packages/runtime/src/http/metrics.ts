import { Counter, collectDefaultMetrics, Gauge, type Metric, Registry } from "prom-client";
import type { Answer } from "./health.ts";
import { PlainHistogram } from "./histogram.ts";
import type { Distribution, Family, Labels } from "./metric-types.ts";

export type { Distribution, Family, Labels };

/** Adds one series to the scrape that is being made. */
export type Report = (labels: Labels, value: number) => void;

/** Some of these break Prometheus' naming rules, and the rest need a timer that fires all day. */
const UNWANTED = /^nodejs_(active|eventloop)_/;
const RARELY_MS = 3_600_000;

/**
 * What one process shows at `/metrics`. Counters and gauges start empty at each scrape, and
 * collectors fill them in. So counting is a plain increment, and what is gone leaves no series.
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

  histogram(family: Family, bounds: readonly number[]): (labels: Labels) => Distribution {
    const histogram = new PlainHistogram(family, bounds);
    // The registry asks a metric only for its name and its values, whatever its types say.
    this.#registry.registerMetric(histogram as unknown as Metric);
    return (labels) => histogram.series(labels);
  }

  onScrape(collect: () => void | Promise<void>): void {
    this.#collectors.push(collect);
  }

  /** Those who ask meanwhile share one scrape, so no number of them adds to the work. */
  scrape(): Promise<Answer> {
    return (this.#scraping ??= this.#collect().finally(() => (this.#scraping = undefined)));
  }

  async #collect(): Promise<Answer> {
    for (const metric of this.#refilled) metric.reset();
    await Promise.all(this.#collectors.map(async (collect) => collect()));
    return { status: 200, type: this.#registry.contentType, body: await this.#registry.metrics() };
  }
}

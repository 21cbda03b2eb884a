import type { MetricValueWithName } from "prom-client";

export type Labels = Readonly<Record<string, string | undefined>>;

/** One labelled series of a histogram. */
export interface Distribution {
  observe(value: number): void;
  remove(): void;
}

interface Series {
  readonly labels: Labels;
  /** The observations in each bucket alone. Prometheus wants running totals, made at each scrape. */
  readonly counts: number[];
  sum: number;
}

type Sample = MetricValueWithName<string>;

/**
 * A histogram whose series are held by their users. prom-client's own finds the series again for
 * each observation, by checking and joining its labels, which takes 2% of a delivery's time.
 */
export class SeriesHistogram {
  readonly type = "histogram";
  readonly name: string;
  readonly help: string;
  readonly #bounds: readonly number[];
  readonly #series = new Set<Series>();

  constructor(name: string, help: string, bounds: readonly number[]) {
    this.name = name;
    this.help = help;
    this.#bounds = [...bounds, Number.POSITIVE_INFINITY];
  }

  /** A series shows from its first observation on. */
  seriesOf(labels: Labels): Distribution {
    const series: Series = { labels, counts: this.#bounds.map(() => 0), sum: 0 };
    return {
      observe: (value) => {
        const bucket = this.#bounds.findIndex((bound) => value <= bound);
        series.counts[bucket] = (series.counts[bucket] ?? 0) + 1;
        series.sum += value;
        this.#series.add(series);
      },
      remove: () => void this.#series.delete(series),
    };
  }

  /** The registry calls this at each scrape. */
  get(): { name: string; help: string; type: string; values: Sample[] } {
    const { name, help, type } = this;
    return { name, help, type, values: [...this.#series].flatMap((each) => this.#samplesOf(each)) };
  }

  #samplesOf({ labels, counts, sum }: Series): Sample[] {
    let count = 0;
    const buckets = this.#bounds.map((bound, index) => {
      count += counts[index] ?? 0;
      const le = Number.isFinite(bound) ? bound : "+Inf";
      return { metricName: `${this.name}_bucket`, labels: { le, ...labels }, value: count };
    });
    return [
      ...buckets,
      { metricName: `${this.name}_sum`, labels, value: sum },
      { metricName: `${this.name}_count`, labels, value: count },
    ];
  }
}

import type { Distribution, Family, Labels } from "./metric-types.ts";

interface Series {
  readonly labels: Labels;
  /** For each bound, and last for what is above them all. */
  readonly counts: number[];
  sum: number;
}

interface Sample {
  readonly metricName: string;
  readonly labels: Labels;
  readonly value: number;
}

/** Takes the place of prom-client's, which checks and hashes its labels for each observation. */
export class PlainHistogram {
  readonly name: string;
  readonly #help: string;
  readonly #bounds: readonly number[];
  readonly #series = new Set<Series>();

  constructor({ name, help }: Family, bounds: readonly number[]) {
    this.name = name;
    this.#help = help;
    this.#bounds = [...bounds, Number.POSITIVE_INFINITY];
  }

  /** It shows from its first observation on. */
  series(labels: Labels): Distribution {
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

  get(): { name: string; help: string; type: "histogram"; values: Sample[] } {
    const values = [...this.#series].flatMap((series) => this.#samplesOf(series));
    return { name: this.name, help: this.#help, type: "histogram", values };
  }

  #samplesOf({ labels, counts, sum }: Series): Sample[] {
    let total = 0;
    const buckets = this.#bounds.map((bound, index) => ({
      metricName: `${this.name}_bucket`,
      labels: { ...labels, le: Number.isFinite(bound) ? String(bound) : "+Inf" },
      value: (total += counts[index] ?? 0),
    }));
    return [
      ...buckets,
      { metricName: `${this.name}_sum`, labels, value: sum },
      { metricName: `${this.name}_count`, labels, value: total },
    ];
  }
}

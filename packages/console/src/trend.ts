export interface Sample {
  readonly atMs: number;
  /** A counter that only rises, unless its resource is made anew. */
  readonly counter: number | undefined;
  readonly backlog: number;
}

export interface Trend {
  /** The counter's growth each second. Undefined until there are two samples. */
  readonly rate?: number;
  readonly isGrowing: boolean;
}

export const NO_TREND: Trend = { isGrowing: false };

const WINDOW_MS = 10_000;
/** A page that was hidden for longer starts afresh, rather than show an average as the present. */
const STALE_MS = 60_000;
const SHORTEST_SPAN_MS = 500;

export function withSample(samples: readonly Sample[], sample: Sample): Sample[] {
  const last = samples.at(-1);
  if (last === undefined || sample.atMs - last.atMs > STALE_MS) return [sample];
  if ((sample.counter ?? 0) < (last.counter ?? 0)) return [sample];
  const isKept = ({ atMs }: Sample, index: number): boolean =>
    sample.atMs - atMs <= WINDOW_MS || index >= samples.length - 2;
  return [...samples.filter(isKept), sample];
}

/** A backlog grows if it has risen more than once and never fallen, so one burst is no growth. */
export function trendOf(samples: readonly Sample[]): Trend {
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last || last.atMs - first.atMs < SHORTEST_SPAN_MS) return NO_TREND;
  const steps = samples
    .slice(1)
    .map(({ backlog }, index) => backlog - (samples[index]?.backlog ?? 0));
  const isGrowing = steps.every((step) => step >= 0) && steps.filter((step) => step > 0).length > 1;
  if (first.counter === undefined || last.counter === undefined) return { isGrowing };
  return { rate: ((last.counter - first.counter) * 1_000) / (last.atMs - first.atMs), isGrowing };
}

/** The recent samples of many things, by name. It forgets those that a round leaves out. */
export class Trends {
  #samples = new Map<string, Sample[]>();

  record(round: readonly (readonly [string, Omit<Sample, "atMs">])[]): Map<string, Trend> {
    const atMs = performance.now();
    this.#samples = new Map(
      round.map(([key, now]) => [key, withSample(this.#samples.get(key) ?? [], { ...now, atMs })]),
    );
    return new Map([...this.#samples].map(([key, samples]) => [key, trendOf(samples)]));
  }
}

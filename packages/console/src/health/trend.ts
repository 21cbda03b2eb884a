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

const RATE_WINDOW_MS = 10_000;
const GROWTH_WINDOW_MS = 20_000;
/** Over less time, the start of a healthy load on a slow step would look like growth. */
const SHORTEST_GROWTH_MS = 14_000;
/** The events that arrived within this time may all be in flight, so they are not a backlog. */
const IN_CALLS_MS = 2_000;
/**
 * After a longer gap, as in a hidden tab, the samples restart, or an old average would be shown.
 */
const STALE_MS = 60_000;
const SHORTEST_SPAN_MS = 500;

export function withSample(samples: readonly Sample[], sample: Sample): Sample[] {
  const last = samples.at(-1);
  if (last === undefined || sample.atMs - last.atMs > STALE_MS) return [sample];
  if ((sample.counter ?? 0) < (last.counter ?? 0)) return [sample];
  return recent([...samples, sample], GROWTH_WINDOW_MS);
}

/** The samples within the window, but at least three, since a slow mesh is polled rarely. */
function recent(samples: readonly Sample[], windowMs: number): Sample[] {
  const nowMs = samples.at(-1)?.atMs ?? 0;
  return samples.filter(
    ({ atMs }, index) => nowMs - atMs <= windowMs || index >= samples.length - 3,
  );
}

export function trendOf(samples: readonly Sample[]): Trend {
  const rate = rateOf(recent(samples, RATE_WINDOW_MS));
  return { rate, isGrowing: isGrowing(samples, rate ?? 0) };
}

function rateOf(samples: readonly Sample[]): number | undefined {
  const [first, last] = [samples[0], samples.at(-1)];
  if (first?.counter === undefined || last?.counter === undefined) return undefined;
  const spanMs = last.atMs - first.atMs;
  return spanMs < SHORTEST_SPAN_MS ? undefined : ((last.counter - first.counter) * 1_000) / spanMs;
}

/**
 * Under healthy load the number of events in flight varies, and often rises a few times in a row.
 * So a backlog counts as growing only if, over a long time, it rose at most polls and fell at none.
 */
function isGrowing(samples: readonly Sample[], rate: number): boolean {
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last || last.atMs - first.atMs < SHORTEST_GROWTH_MS) return false;
  if (last.backlog <= (rate * IN_CALLS_MS) / 1_000) return false;
  const changes = samples
    .slice(1)
    .map(({ backlog }, index) => backlog - (samples[index]?.backlog ?? 0));
  const rises = changes.filter((change) => change > 0).length;
  return changes.every((change) => change >= 0) && rises >= changes.length * 0.75;
}

/** The recent samples of many resources, by key. A key that a poll leaves out is forgotten. */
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

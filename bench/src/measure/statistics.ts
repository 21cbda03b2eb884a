export interface Spread {
  readonly median: number;
  readonly least: number;
  readonly most: number;
}

function sorted(values: readonly number[]): Float64Array {
  if (values.length === 0) throw new Error("there are no measurements to sum up");
  return Float64Array.from(values).sort();
}

/** By nearest rank, so the result is always one of the values. */
export function percentile(values: readonly number[], percent: number): number {
  const rank = Math.max(1, Math.ceil((values.length * percent) / 100));
  return sorted(values)[rank - 1] ?? NaN;
}

export function spreadOf(values: readonly number[]): Spread {
  const ordered = sorted(values);
  const at = (index: number): number => ordered.at(index) ?? NaN;
  const middle = (ordered.length - 1) / 2;
  const median = (at(Math.floor(middle)) + at(Math.ceil(middle))) / 2;
  return { median, least: at(0), most: at(-1) };
}

/** Divides round by round, since a machine's speed drifts more between rounds than within one. */
export function ratioOf(figures: readonly number[], baseline: readonly number[]): Spread {
  return spreadOf(figures.map((figure, round) => figure / (baseline[round] ?? NaN)));
}

/** Each round starts one place further on, so that nobody always goes first. */
export function inTurns<T>(contenders: readonly T[], round: number): T[] {
  const first = round % contenders.length;
  return [...contenders.slice(first), ...contenders.slice(0, first)];
}

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return (performance.now() - startMs) / 1000;
}

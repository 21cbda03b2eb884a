/*
 * The time axis of a timeline. On a linear one, an hour's wait would leave no room for the calls on
 * either side of it. So calls are drawn to scale, and each long interval between them is cut short.
 */

export interface Span {
  readonly startMs: number;
  readonly endMs: number;
}

/** Both are shares of the axis, from 0 to 1. */
export interface Extent {
  readonly left: number;
  readonly width: number;
}

interface Tick {
  readonly position: number;
  /** Since the start of the axis. */
  readonly offsetMs: number;
}

export interface TimeAxis {
  /** Where a span lies. It must be one of those that the axis was made from. */
  readonly extentOf: (span: Span) => Extent;
  /** The intervals that are drawn shorter than they were. */
  readonly breaks: readonly Extent[];
  readonly ticks: readonly Tick[];
}

/** An interval is cut short if it is longer than this, and than twice the longest call. */
const SHORTEST_BREAK_MS = 100;
/** A break's width, as a share of all that is drawn to scale. */
const BREAK_SHARE = 0.3;
/** No interval gets much less of the axis, so that quick calls stay apart beside a slow one. */
const LEAST_SHARE = 0.012;
/** Leaves room for a tick's label on a phone. */
const TICK_SPACING = 0.2;

export function timeAxis(spans: readonly Span[], longestCallMs: number): TimeAxis {
  const edges = spans.flatMap(({ startMs, endMs }) => [startMs, endMs]);
  const times = [...new Set(edges)].toSorted((a, b) => a - b);
  const intervals = times.slice(1).map((endMs, index) => ({ startMs: times[index] ?? 0, endMs }));
  // A lone interval has nothing to make room for.
  const limitMs = intervals.length > 1 ? Math.max(SHORTEST_BREAK_MS, 2 * longestCallMs) : Infinity;
  const widths = widthsOf(intervals.map(lengthOf), limitMs);

  const positions = new Map<number, number>();
  let position = 0;
  for (const [index, timeMs] of times.entries()) {
    positions.set(timeMs, position);
    position += widths[index] ?? 0;
  }
  const extentOf = ({ startMs, endMs }: Span): Extent => {
    const left = positions.get(startMs) ?? 0;
    return { left, width: (positions.get(endMs) ?? left) - left };
  };
  const breaks = intervals.filter((interval) => lengthOf(interval) > limitMs).map(extentOf);
  return { extentOf, breaks, ticks: ticksOf(positions) };
}

export function lengthOf({ startMs, endMs }: Span): number {
  return endMs - startMs;
}

function sum(amounts: readonly number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}

function widthsOf(lengthsMs: readonly number[], limitMs: number): number[] {
  const toScale = lengthsMs.filter((ms) => ms <= limitMs);
  // A break is never narrower than an interval that is drawn to scale, since it lasted longer.
  const breakWeight = toScale.reduce(
    (widest, ms) => Math.max(widest, ms),
    Math.max(sum(toScale) * BREAK_SHARE, 1),
  );
  const shortened = lengthsMs.map((ms) => (ms > limitMs ? breakWeight : ms));
  const leastWeight = sum(shortened) * LEAST_SHARE;
  const weights = shortened.map((weight) => Math.max(weight, leastWeight));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/** Ticks stand where something began or ended, since times in between mean little in a break. */
function ticksOf(positions: ReadonlyMap<number, number>): Tick[] {
  const [startMs = 0] = positions.keys();
  const all = [...positions].map(([timeMs, position]) => ({
    position,
    offsetMs: timeMs - startMs,
  }));
  const ticks: Tick[] = [];
  for (const tick of all) {
    const isClear = tick.position - (ticks.at(-1)?.position ?? -1) >= TICK_SPACING;
    // The last label lies to the left of its tick, so the one before it needs more room.
    const isClearOfEnd = tick.position <= 1 - 1.5 * TICK_SPACING;
    if (tick === all.at(-1) || (isClear && isClearOfEnd)) ticks.push(tick);
  }
  return ticks;
}

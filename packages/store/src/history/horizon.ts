import { mapConcurrently } from "../nats/map-concurrently.ts";

/** One stream's share of history: a range of sequences whose messages could be removed. */
export interface Holding {
  readonly from: number;
  readonly to: number;
  readonly bytes: number;
  /** When the first message at or after a sequence was stored. Undefined if there is none. */
  timeAt(sequence: number): Promise<number | undefined>;
}

/** A range of a holding's sequences, whose messages were stored between two times. */
interface Slice {
  readonly holding: Holding;
  readonly from: number;
  readonly to: number;
  readonly startMs: number;
  /** Infinite if the stream's last messages have been removed. */
  readonly endMs: number;
}

/** Beyond the excess, a cut may take this part of what should remain. Precision costs reads. */
export const TOLERANCE = 1 / 32;

/**
 * Finds the time up to which history must go, over all streams, to free `excessBytes`. Traffic comes
 * in bursts, so bytes cannot be assumed to spread evenly over time. They are assumed to spread evenly
 * over each stream's sequences.
 *
 * A cut also takes an unknown part of each slice that spans its time, so those slices are halved until
 * they are within {@link TOLERANCE} together. Messages of the same millisecond always go together.
 */
export async function horizonFor(
  holdings: readonly Holding[],
  excessBytes: number,
): Promise<number> {
  if (excessBytes <= 0) return 0;
  const filled = holdings.filter(({ from, to, bytes }) => from <= to && bytes > 0);
  let slices: Slice[] = [];
  await mapConcurrently(filled, async (holding) => {
    slices.push(await sliceOf(holding, holding.from, holding.to, 0));
  });
  const toleratedBytes = Math.max(0, bytesIn(slices) - excessBytes) * TOLERANCE;

  for (;;) {
    const horizonMs = timeThatFrees(slices, excessBytes);
    const spanning = slices.filter((slice) => spans(slice, horizonMs));
    if (bytesIn(spanning) <= toleratedBytes) return latestEndBy(slices, horizonMs);
    const finer = slices.filter((slice) => !spans(slice, horizonMs));
    await mapConcurrently(spanning, async (slice) => finer.push(...(await halvesOf(slice))));
    slices = finer;
  }
}

async function sliceOf(
  holding: Holding,
  from: number,
  to: number,
  startMs: number,
): Promise<Slice> {
  const endMs = (await holding.timeAt(to)) ?? Number.POSITIVE_INFINITY;
  return { holding, from, to, startMs, endMs };
}

async function halvesOf(slice: Slice): Promise<Slice[]> {
  const { holding, from, to, startMs } = slice;
  const older = await sliceOf(holding, from, Math.floor((from + to) / 2), startMs);
  return [older, { ...slice, from: older.to + 1, startMs: older.endMs }];
}

/** Whether halving the slice could tell more about which of its messages were stored by `timeMs`. */
function spans({ from, to, startMs, endMs }: Slice, timeMs: number): boolean {
  return from < to && startMs < endMs && startMs <= timeMs && timeMs <= endMs;
}

/** The earliest time by which whole slices make up `bytes`, or else the end of the last slice. */
function timeThatFrees(slices: readonly Slice[], bytes: number): number {
  let freedBytes = 0;
  let timeMs = 0;
  for (const slice of slices.toSorted((a, b) => a.endMs - b.endMs)) {
    if (freedBytes >= bytes) break;
    freedBytes += bytesOf(slice);
    timeMs = slice.endMs;
  }
  return timeMs;
}

/** An infinite horizon would also take the events that are yet to come. */
function latestEndBy(slices: readonly Slice[], timeMs: number): number {
  return slices
    .filter(({ endMs }) => Number.isFinite(endMs) && endMs <= timeMs)
    .reduce((latestMs, { endMs }) => Math.max(latestMs, endMs), 0);
}

function bytesOf({ holding, from, to }: Slice): number {
  return (holding.bytes * (to - from + 1)) / (holding.to - holding.from + 1);
}

function bytesIn(slices: readonly Slice[]): number {
  return slices.reduce((sum, slice) => sum + bytesOf(slice), 0);
}

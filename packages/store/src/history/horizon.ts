/** One stream's share of history: a range of sequences whose messages could be removed. */
export interface Holding {
  readonly from: number;
  readonly to: number;
  readonly bytes: number;
  /** When the first message at or after a sequence was stored. Undefined if there is none. */
  timeAt(sequence: number): Promise<number | undefined>;
}

/** A holding's oldest part that has not yet been given up. */
interface Slice {
  readonly holding: Holding;
  readonly to: number;
  readonly bytes: number;
  readonly endMs: number;
}

/** The excess is made up from about this many slices. */
const SLICES = 8;

/**
 * Finds the time up to which history must go, over all streams, to free `excessBytes`. Traffic comes
 * in bursts, so bytes cannot be assumed to spread evenly over time. They are assumed to spread evenly
 * over each stream's sequences, and the slice that ends earliest is taken until there is enough.
 */
export async function horizonFor(
  holdings: readonly Holding[],
  excessBytes: number,
): Promise<number> {
  async function sliceAfter(holding: Holding, sequence: number): Promise<Slice[]> {
    if (sequence >= holding.to || holding.bytes <= 0) return [];
    const bytesEach = holding.bytes / (holding.to - holding.from + 1);
    const to = Math.min(sequence + Math.ceil(excessBytes / SLICES / bytesEach), holding.to);
    const endMs = await holding.timeAt(to);
    return endMs === undefined ? [] : [{ holding, to, bytes: (to - sequence) * bytesEach, endMs }];
  }

  const slices: Slice[] = [];
  for (const holding of holdings) slices.push(...(await sliceAfter(holding, holding.from - 1)));

  let horizonMs = 0;
  for (let freed = 0; freed < excessBytes; ) {
    const earliest = slices.sort((a, b) => b.endMs - a.endMs).pop();
    if (earliest === undefined) break;
    freed += earliest.bytes;
    horizonMs = earliest.endMs;
    slices.push(...(await sliceAfter(earliest.holding, earliest.to)));
  }
  return horizonMs;
}

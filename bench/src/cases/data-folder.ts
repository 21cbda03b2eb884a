import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Outcome } from "../report/results.ts";

const SAMPLE_MS = 1_000;

/** NATS may remove a file or folder during the walk, which then counts as empty. */
export function bytesIn(path: string): number {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return stats.size;
    return readdirSync(path).reduce((sum, name) => sum + bytesIn(join(path, name)), 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return 0;
    throw error;
  }
}

/**
 * The second half's peak size over the first's. Peaks are compared because each trim makes a dip.
 */
export function growthOf(sizes: readonly number[]): number {
  const half = Math.ceil(sizes.length / 2);
  return Math.max(...sizes.slice(half)) / Math.max(...sizes.slice(0, half));
}

/** Runs a load, and adds to its outcome how large `folder` was meanwhile. */
export async function withDataSizes(
  folder: string,
  load: () => Promise<Outcome>,
): Promise<Outcome> {
  const dataMb: number[] = [];
  const sample = (): void => void dataMb.push(bytesIn(folder) / 1e6);
  sample();
  const timer = setInterval(sample, SAMPLE_MS);
  const outcome = await load().finally(() => clearInterval(timer));
  sample();
  return { ...outcome, dataMb, dataPeakMb: Math.max(...dataMb), dataGrowth: growthOf(dataMb) };
}

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Outcome } from "../report/results.ts";

const SAMPLE_MS = 1_000;

/** NATS removes files and folders meanwhile, and those count for nothing. */
function bytesIn(path: string): number {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return stats.size;
    return readdirSync(path).reduce((sum, name) => sum + bytesIn(join(path, name)), 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return 0;
    throw error;
  }
}

/** Peaks are compared, since the size rises between two removals and falls at each. */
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

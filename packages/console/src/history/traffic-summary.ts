import type { Traffic } from "@millrace/api";

export interface TrafficSummary {
  readonly spanMs: number;
  readonly attempts: number;
  readonly failures: number;
  /** The rate of the busiest interval. */
  readonly peakPerSecond: number;
  readonly meanMs: number;
  readonly longestMs: number;
}

export function summaryOf({ points, intervalMs }: Traffic): TrafficSummary {
  const attempts = points.reduce((sum, point) => sum + point.attempts, 0);
  const totalMs = points.reduce((sum, point) => sum + point.meanMs * point.attempts, 0);
  const busiest = Math.max(0, ...points.map((point) => point.attempts));
  return {
    spanMs: points.length * intervalMs,
    attempts,
    failures: points.reduce((sum, point) => sum + point.failures, 0),
    peakPerSecond: busiest / (intervalMs / 1_000),
    meanMs: attempts === 0 ? 0 : totalMs / attempts,
    longestMs: Math.max(0, ...points.map((point) => point.longestMs)),
  };
}

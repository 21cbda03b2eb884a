/** Unlike `performance.now()`, it reads the same in every thread. */
export function nowMs(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

export interface Schedule {
  readonly startMs: number;
  readonly intervalMs: number;
  readonly count: number;
}

export function dueMs({ startMs, intervalMs }: Schedule, index: number): number {
  return startMs + index * intervalMs;
}

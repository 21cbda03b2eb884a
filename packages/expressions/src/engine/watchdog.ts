/*
 * JSONata's own `timeout` cannot stop a regular expression that backtracks, or a string that fills
 * the memory. This thread can, by ending the whole process. It also works if the parent has died.
 */

import { writeSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { EVALUATION_MEGABYTES, type Overrun, PROGRESS } from "./protocol.ts";

export interface WatchdogData {
  readonly progress: Int32Array;
  readonly timeoutMs: number;
}

const CHECK_MS = 10;
const STANDARD_OUTPUT = 1;

export function watch({ progress, timeoutMs }: WatchdogData): never {
  const mostBytes = process.memoryUsage.rss() + EVALUATION_MEGABYTES * 1024 * 1024;
  parentPort?.postMessage("watching");

  for (;;) {
    const job = Atomics.load(progress, PROGRESS.job);
    if (job % 2 === 0) {
      Atomics.wait(progress, PROGRESS.job, job);
      continue;
    }
    const elapsedMs = startStopwatch();
    for (pause(); Atomics.load(progress, PROGRESS.job) === job; pause()) {
      if (process.memoryUsage.rss() > mostBytes) end("memory", progress, job);
      if (elapsedMs() > timeoutMs) end("time", progress, job);
    }
  }
}

/** Counts only the time that the process has really run, so a busy machine gets no event blamed. */
function startStopwatch(): () => number {
  const [startMs, cpuAtStart] = [performance.now(), process.cpuUsage()];
  return () => {
    const { user, system } = process.cpuUsage(cpuAtStart);
    return Math.min(performance.now() - startMs, (user + system) / 1_000);
  };
}

const NEVER_NOTIFIED = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

function pause(): void {
  Atomics.wait(NEVER_NOTIFIED, 0, 0, CHECK_MS);
}

function end(limit: Overrun["limit"], progress: Int32Array, job: number): void {
  const index = Atomics.load(progress, PROGRESS.expression);
  const overrun: Overrun = { limit, jobsBefore: job >>> 1, index };
  try {
    writeSync(STANDARD_OUTPUT, JSON.stringify(overrun));
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
}

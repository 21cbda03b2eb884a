/**
 * The engine's process. It has no environment, no secrets and no connection but the one to its
 * parent. A second thread, the watchdog, ends it if an evaluation passes a limit.
 */

import { once } from "node:events";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import { keepDigitsInStrings } from "./exact-strings.ts";
import { type EngineMessage, type Job, PROGRESS } from "./protocol.ts";
import { watch, type WatchdogData } from "./watchdog.ts";

/** After this long, the rest of a list is left undone, so that other Subscriptions get a turn. */
const TURN_MS = 20;

if (isMainThread) await serve(Number(process.argv[2]));
else watch(workerData);

async function serve(timeoutMs: number): Promise<void> {
  const progress = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
  const data: WatchdogData = { progress, timeoutMs };
  const watchdog = new Worker(new URL(import.meta.url), { workerData: data });
  const [{ runJob }] = await Promise.all([import("./engine.ts"), once(watchdog, "message")]);
  keepDigitsInStrings();

  async function takeTurn(jobs: readonly Job[]): Promise<void> {
    const [startMs, cpuAtStart] = [performance.now(), process.cpuUsage()];
    for (const job of jobs) {
      Atomics.store(progress, PROGRESS.expression, 0);
      Atomics.add(progress, PROGRESS.job, 1);
      Atomics.notify(progress, PROGRESS.job);
      const answer = await runJob(job, (index) => (progress[PROGRESS.expression] = index));
      Atomics.add(progress, PROGRESS.job, 1);

      const isLast = job === jobs.at(-1) || performance.now() - startMs > TURN_MS;
      const turnCpuMs = isLast ? process.cpuUsage(cpuAtStart).user / 1_000 : undefined;
      await send({ kind: "answer", answer, turnCpuMs });
      if (isLast) return;
    }
  }

  process.on("message", (jobs: readonly Job[]) => void takeTurn(jobs));
  // A terminal sends Ctrl-C to this process too, but the parent still needs it while it drains.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => undefined);
  watchdog.unref();
  await send({ kind: "ready" });
}

/** Resolves once the message has left, so that it arrives even if the next job never ends. */
function send(message: EngineMessage): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

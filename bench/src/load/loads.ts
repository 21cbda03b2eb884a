import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { percentile } from "../measure/statistics.ts";
import type { Outcome } from "../report/results.ts";
import { dueMs, nowMs, type Schedule } from "./clock.ts";
import { LoadRun, type LoadTarget } from "./load-run.ts";

function outcomeOf({ counter, lastArrivalMs }: LoadRun, startMs: number): Outcome {
  const seconds = (lastArrivalMs - startMs) / 1000;
  return { events: counter.arrived, repeated: counter.repeated, seconds };
}

/**
 * Sends as fast as the window allows. The clock runs until the last event has arrived, so a relay
 * gains nothing by accepting faster than it delivers.
 */
export function fullLoad(loadTarget: LoadTarget, seconds: number): Promise<Outcome> {
  return LoadRun.run(loadTarget, async (run) => {
    const startMs = nowMs();
    const endMs = startMs + seconds * 1000;
    run.wantsMore = () => nowMs() < endMs;
    run.send();
    await run.allArrived();
    return outcomeOf(run, startMs);
  });
}

const START_DELAY_MS = 50;

/** Latency counts from when an event was due, so a stall shows in every event that it holds up. */
export async function steadyLoad(
  loadTarget: LoadTarget,
  rate: number,
  seconds: number,
): Promise<Outcome> {
  const metronome = new Worker(new URL("metronome.js", import.meta.url));
  await once(metronome, "message");

  return LoadRun.run(loadTarget, async (run) => {
    const count = Math.ceil(rate * seconds);
    const schedule: Schedule = {
      startMs: nowMs() + START_DELAY_MS,
      intervalMs: 1000 / rate,
      count,
    };
    const lagsMs: number[] = [];
    const latenciesMs: number[] = [];
    let due = 0;

    run.wantsMore = () => run.counter.sent < due;
    run.onSent = (index) => lagsMs.push(nowMs() - dueMs(schedule, index));
    run.onArrival = (index) => latenciesMs.push(run.lastArrivalMs - dueMs(schedule, index));
    metronome.on("message", () => {
      due++;
      run.send();
    });
    metronome.postMessage(schedule);
    await run.accepted(count);
    await run.allArrived();

    return {
      ...outcomeOf(run, schedule.startMs),
      p50Ms: percentile(latenciesMs, 50),
      p99Ms: percentile(latenciesMs, 99),
      sendLagMs: percentile(lagsMs, 50),
    };
  }).finally(() => metronome.terminate());
}

/** Fills a paused relay, calls `resume`, and times the draining from first arrival to last. */
export function backlogLoad(
  loadTarget: LoadTarget,
  count: number,
  resume: () => Promise<void>,
): Promise<Outcome> {
  return LoadRun.run({ ...loadTarget, window: count }, async (run) => {
    run.wantsMore = () => run.counter.sent < count;
    run.send();
    await run.accepted(count);
    if (run.counter.arrived > 0) throw new Error("events were delivered during the pause");
    run.closeSender();

    let firstArrivalMs: number | undefined;
    run.onArrival = () => (firstArrivalMs ??= run.lastArrivalMs);
    await resume();
    await run.allArrived();
    return outcomeOf(run, firstArrivalMs ?? NaN);
  });
}

/** Times the filling of a paused relay, then calls `resume` and sees that every event arrives. */
export function intakeLoad(
  loadTarget: LoadTarget,
  count: number,
  resume: () => Promise<void>,
): Promise<Outcome> {
  return LoadRun.run({ ...loadTarget, window: count }, async (run) => {
    const startMs = nowMs();
    run.wantsMore = () => run.counter.sent < count;
    run.send();
    await run.accepted(count);
    const seconds = (nowMs() - startMs) / 1000;

    await resume();
    await run.allArrived();
    return { ...outcomeOf(run, startMs), seconds };
  });
}

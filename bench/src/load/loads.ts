import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Outcome } from "../report/results.ts";
import { percentile } from "../measure/statistics.ts";
import { dueMs, nowMs, type Schedule } from "./clock.ts";
import { type Course, Flight } from "./load-run.ts";

function outcomeOf({ tally, lastArrivalMs }: Flight, startMs: number): Outcome {
  const seconds = (lastArrivalMs - startMs) / 1000;
  return { events: tally.arrived, repeated: tally.repeated, seconds };
}

/**
 * Sends as fast as the window allows. The clock runs until the last event has arrived, so a relay
 * gains nothing by accepting faster than it delivers.
 */
export function fullLoad(course: Course, seconds: number): Promise<Outcome> {
  return Flight.run(course, async (flight) => {
    const startMs = nowMs();
    const endMs = startMs + seconds * 1000;
    flight.wantsMore = () => nowMs() < endMs;
    flight.send();
    await flight.landed();
    return outcomeOf(flight, startMs);
  });
}

const LEAD_IN_MS = 50;

/** Latency counts from when an event was due, so a stall shows in every event that it holds up. */
export async function steadyLoad(course: Course, rate: number, seconds: number): Promise<Outcome> {
  const metronome = new Worker(new URL("metronome.js", import.meta.url));
  await once(metronome, "message");

  return Flight.run(course, async (flight) => {
    const count = Math.ceil(rate * seconds);
    const schedule: Schedule = { startMs: nowMs() + LEAD_IN_MS, intervalMs: 1000 / rate, count };
    const lagsMs: number[] = [];
    const latenciesMs: number[] = [];
    let due = 0;

    flight.wantsMore = () => flight.tally.sent < due;
    flight.onSent = (index) => lagsMs.push(nowMs() - dueMs(schedule, index));
    flight.onArrival = (index) => latenciesMs.push(flight.lastArrivalMs - dueMs(schedule, index));
    metronome.on("message", () => {
      due++;
      flight.send();
    });
    metronome.postMessage(schedule);
    await flight.accepted(count);
    await flight.landed();

    return {
      ...outcomeOf(flight, schedule.startMs),
      p50Ms: percentile(latenciesMs, 50),
      p99Ms: percentile(latenciesMs, 99),
      sendLagMs: percentile(lagsMs, 50),
    };
  }).finally(() => metronome.terminate());
}

/** Fills a paused relay, calls `resume`, and times the draining from first arrival to last. */
export function backlogLoad(
  course: Course,
  count: number,
  resume: () => Promise<void>,
): Promise<Outcome> {
  return Flight.run({ ...course, window: count }, async (flight) => {
    flight.wantsMore = () => flight.tally.sent < count;
    flight.send();
    await flight.accepted(count);
    if (flight.tally.arrived > 0) throw new Error("events were delivered during the pause");
    flight.hangUp();

    let firstArrivalMs: number | undefined;
    flight.onArrival = () => (firstArrivalMs ??= flight.lastArrivalMs);
    await resume();
    await flight.landed();
    return outcomeOf(flight, firstArrivalMs ?? NaN);
  });
}

/** Times the filling of a paused relay, then calls `resume` and sees that every event arrives. */
export function intakeLoad(
  course: Course,
  count: number,
  resume: () => Promise<void>,
): Promise<Outcome> {
  return Flight.run({ ...course, window: count }, async (flight) => {
    const startMs = nowMs();
    flight.wantsMore = () => flight.tally.sent < count;
    flight.send();
    await flight.accepted(count);
    const seconds = (nowMs() - startMs) / 1000;

    await resume();
    await flight.landed();
    return { ...outcomeOf(flight, startMs), seconds };
  });
}

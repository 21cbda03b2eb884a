// A worker that posts a message at each time of a schedule. Node's timers are up to a millisecond
// late, which is as much as the latencies to be measured, and spinning would take a core.
import { parentPort } from "node:worker_threads";
import { dueMs, nowMs, type Schedule } from "./clock.ts";

const neverChanged = new Int32Array(new SharedArrayBuffer(4));

parentPort?.once("message", (schedule: Schedule) => {
  for (let index = 0; index < schedule.count; index++) {
    Atomics.wait(neverChanged, 0, 0, Math.max(0, dueMs(schedule, index) - nowMs()));
    parentPort?.postMessage(index);
  }
});
parentPort?.postMessage("ready");

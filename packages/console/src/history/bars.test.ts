import type { DeliveryReport } from "@millrace/api";
import { expect, test } from "vitest";
import { barsOf, elapsedMs } from "./bars.ts";
import { attempt, delivery, retryAt, timeAt } from "./history.fixtures.ts";

const NOW_MS = 100;
const schedule = { due: timeAt(900) };
const call = (name: string, startMs: number) => attempt(startMs, { call: name });
const retrying = { state: "retrying", attempts: [attempt(0)], retry: retryAt(300) } as const;

test.each<[Partial<DeliveryReport>, string, number]>([
  [{ attempts: [attempt(2), attempt(20)] }, "wait 0-2, attempt 2-7, wait 7-20, attempt 20-25", 25],
  [{ state: "waiting" }, "wait 0-100", 100],
  [{ state: "inProgress" }, "calling 0-100", 100],
  [retrying, "attempt 0-5, wait 5-100, planned 100-300", 100],
  [{ ...retrying, isPaused: true }, "attempt 0-5, wait 5-100", 100],
  [{ ...retrying, retry: retryAt(50) }, "attempt 0-5, wait 5-100", 100],
  [{ state: "finished" }, "instant 0-0", 0],
  [{ state: "scheduled", schedule }, "held 0-100, due 100-900", 100],
  [{ schedule, released: timeAt(40) }, "held 0-40", 40],
  [{ state: "dead", schedule, attempts: [attempt(40)] }, "held 0-40, attempt 40-45", 45],
  [{ attempts: [call("a", 0), call("b", 1), call("undo a", 6)] }, "calls 0-6, calls 6-11", 11],
  [{ attempts: [call("a", 0), call("a", 500)] }, "calls 0-5, wait 5-500, calls 500-505", 505],
  // The replica's clock is behind that of NATS.
  [{ attempts: [attempt(-3)] }, "attempt 0-5", 5],
])("the bars of delivery %#", (report, want, wantMs) => {
  const bars = barsOf(delivery(report), NOW_MS);
  expect(bars.map(({ kind, startMs, endMs }) => `${kind} ${startMs}-${endMs}`).join(", ")).toBe(
    want,
  );
  expect(elapsedMs(bars)).toBe(wantMs);
});

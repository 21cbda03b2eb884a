import type { DeliveryReport } from "@millrace/api";
import { expect, test } from "vitest";
import { barsOf, elapsedMs } from "./bars.ts";
import { attempt, delivery, retryAt } from "./history.fixtures.ts";

const NOW_MS = 100;
const retrying = { state: "retrying", attempts: [attempt(0)], retry: retryAt(300) } as const;

test.each<[Partial<DeliveryReport>, string, number]>([
  [{ attempts: [attempt(2), attempt(20)] }, "wait 0-2, attempt 2-7, wait 7-20, attempt 20-25", 25],
  [{ state: "waiting" }, "wait 0-100", 100],
  [{ state: "inProgress" }, "calling 0-100", 100],
  [retrying, "attempt 0-5, wait 5-100, planned 100-300", 100],
  [{ ...retrying, isPaused: true }, "attempt 0-5, wait 5-100", 100],
  [{ ...retrying, retry: retryAt(50) }, "attempt 0-5, wait 5-100", 100],
  [{ state: "finished" }, "instant 0-0", 0],
  // The replica's clock is behind that of NATS.
  [{ attempts: [attempt(-3)] }, "attempt 0-5", 5],
])("the bars of delivery %#", (report, want, wantMs) => {
  const bars = barsOf(delivery(report), NOW_MS);
  expect(bars.map(({ kind, startMs, endMs }) => `${kind} ${startMs}-${endMs}`).join(", ")).toBe(
    want,
  );
  expect(elapsedMs(bars)).toBe(wantMs);
});

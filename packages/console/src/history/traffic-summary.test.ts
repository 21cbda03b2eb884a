import { expect, test } from "vitest";
import { summaryOf } from "./traffic-summary.ts";

test("the mean is of all calls, and not of the intervals", () => {
  const points = [
    { time: "", attempts: 90, failures: 0, meanMs: 10, longestMs: 20 },
    { time: "", attempts: 0, failures: 0, meanMs: 0, longestMs: 0 },
    { time: "", attempts: 10, failures: 4, meanMs: 110, longestMs: 500 },
  ];
  expect(summaryOf({ intervalMs: 10_000, points })).toEqual({
    spanMs: 30_000,
    attempts: 100,
    failures: 4,
    peakPerSecond: 9,
    meanMs: 20,
    longestMs: 500,
  });
});

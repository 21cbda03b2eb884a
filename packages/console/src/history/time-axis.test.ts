import { expect, test } from "vitest";
import { type Span, timeAxis } from "./time-axis.ts";

const HOUR_MS = 3_600_000;

/** Spans of these lengths, one after the other. */
function spansOf(lengthsMs: number[]): Span[] {
  let atMs = 1_000;
  return lengthsMs.map((ms) => ({ startMs: atMs, endMs: (atMs += ms) }));
}

test.each([
  ["short intervals are to scale", [10, 30, 60], 30, [10, 30, 60], 0],
  ["an hour's wait leaves room for calls", [5, HOUR_MS, 5], 5, [33, 33, 33], 1],
  ["a break is as wide as any shorter wait", [5, 90, 5, HOUR_MS], 5, [3, 47, 3, 47], 1],
  ["a slow call is never cut short", [30_000, 10_000], 30_000, [75, 25], 0],
  ["quick calls stay apart beside a slow one", [5, 10, 5, 30_000], 30_000, [1, 1, 1, 97], 0],
  ["a lone wait fills the axis", [HOUR_MS], 0, [100], 0],
  ["an instant has no width", [0], 0, [0], 0],
])("%s", (_, lengthsMs, longestCallMs, percents, breaks) => {
  const spans = spansOf(lengthsMs);
  const axis = timeAxis(spans, longestCallMs);
  expect(spans.map((span) => Math.round(axis.extentOf(span).width * 100))).toEqual(percents);
  expect(axis.breaks).toHaveLength(breaks);
});

test("spans that overlap share one axis", () => {
  const [early, late] = [
    { startMs: 0, endMs: 60 },
    { startMs: 40, endMs: 80 },
  ];
  expect(timeAxis([early, late], 60).extentOf(late)).toEqual({ left: 0.5, width: 0.5 });
});

test.each([
  [
    [5, HOUR_MS, 5],
    [0, 5, HOUR_MS + 5, HOUR_MS + 10],
  ],
  [
    [1, 1, 48, 45, 5],
    [0, 50, 100],
  ],
  [[0], [0]],
])("the ticks of %j leave room for their labels", (lengthsMs, offsetsMs) => {
  const { ticks } = timeAxis(spansOf(lengthsMs), 5);
  expect(ticks.map(({ offsetMs }) => offsetMs)).toEqual(offsetsMs);
});

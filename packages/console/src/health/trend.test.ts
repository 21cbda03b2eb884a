import fc from "fast-check";
import { expect, test } from "vitest";
import { type Sample, trendOf, withSample } from "./trend.ts";

test.each([
  ["one sample has no rate", [[0, 10, 0]], { isGrowing: false }],
  [
    "the rate is the counter's growth",
    [
      [0, 10, 0],
      [2, 30, 0],
    ],
    { rate: 10, isGrowing: false },
  ],
  [
    "a counter that falls starts afresh",
    [
      [0, 90, 0],
      [2, 0, 0],
    ],
    { isGrowing: false },
  ],
  [
    "so does a long gap",
    [
      [0, 0, 0],
      [600, 6_000, 0],
    ],
    { isGrowing: false },
  ],
  [
    "old samples go",
    [
      [0, 0, 0],
      [8, 80, 0],
      [16, 80, 0],
      [18, 80, 0],
    ],
    { rate: 0, isGrowing: false },
  ],
])("%s", (_name, rows, want) => {
  const samples = rows.reduce<Sample[]>(
    (all, [seconds, counter, backlog]) =>
      withSample(all, { atMs: seconds * 1_000, counter, backlog }),
    [],
  );
  expect(trendOf(samples)).toEqual(want);
});

/** Whether it is called growing after each poll, with one poll every 2 s. */
function verdicts(polls: readonly { counter: number; backlog: number }[]) {
  let samples: Sample[] = [];
  return polls.map((poll, index) => {
    samples = withSample(samples, { ...poll, atMs: index * 2_000 });
    return trendOf(samples).isGrowing;
  });
}

test.each([
  ["one burst", [0, 80, 80, 80, 80, 80, 80, 80], false],
  ["a few rises", [0, 4, 8, 12], false],
  ["a load that has levelled off", [0, 20, 40, 50, 51, 51, 51, 51], false],
  ["steady rises", [0, 4, 8, 12, 12, 16, 20, 24], true],
  ["a fall", [0, 4, 8, 12, 16, 20, 24, 28, 27], false],
])("growth after %s", (_name, backlogs, want) => {
  expect(verdicts(backlogs.map((backlog) => ({ counter: backlog, backlog }))).at(-1)).toBe(want);
});

test.each([
  [1, 1],
  [20, 1],
  [40, 0.1],
  [5, 5],
])("%d random events a second on a step that takes %d s never grow", (rate, seconds) => {
  const chances = fc.sample(fc.noBias(fc.nat(999_999)), { seed: 1, numRuns: rate * 300 });
  const arrivals = chances.map((chance) => (chance / 1e6) * 300);
  const before = (time: number) => arrivals.filter((at) => at < time).length;
  const polls = Array.from({ length: 150 }, (_, index) => ({
    counter: before(index * 2),
    backlog: before(index * 2) - before(index * 2 - seconds),
  }));
  expect(verdicts(polls)).not.toContain(true);
});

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
    "one burst is no growth",
    [
      [0, 0, 0],
      [2, 8, 8],
      [4, 8, 8],
    ],
    { rate: 2, isGrowing: false },
  ],
  [
    "two rises are",
    [
      [0, 0, 0],
      [2, 4, 4],
      [4, 8, 8],
    ],
    { rate: 2, isGrowing: true },
  ],
  [
    "a fall ends it",
    [
      [0, 0, 0],
      [1, 0, 4],
      [2, 0, 8],
      [3, 0, 7],
    ],
    { rate: 0, isGrowing: false },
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

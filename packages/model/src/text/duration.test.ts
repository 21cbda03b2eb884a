import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDuration, parseDuration } from "./duration.ts";

test.each([
  ["PT0.2S", 200],
  ["PT0.25S", 250],
  ["PT0,05S", 50],
  ["PT1.001S", 1001],
  ["PT0.0004S", 0],
  ["+PT1M30S", 90_000],
  ["PT1.5H", 5_400_000],
  ["P1W1DT1H", 694_800_000],
  ["P1M", 2_629_746_000],
  ["P1Y", 31_556_952_000],
  ["P0", 0],
  ["500ms", 500],
  ["1.5s", 1500],
  ["2m", 120_000],
  ["1m5ms", 60_005],
  ["1h30m", 5_400_000],
  ["7d", 604_800_000],
])("reads %s as %i ms", (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each([
  "",
  "5",
  "P",
  "PT",
  "P1DT",
  "P1S",
  "pt1s",
  "xPT1Sx",
  "PT1S2H",
  "PT1S\n",
  "-PT1S",
  "-3s",
  "3 s",
  "1M",
  "30m1h",
  "1,500ms",
  "P999999999Y",
])("refuses %j", (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test.each([
  [0, "0s"],
  [200, "200ms"],
  [999.6, "1s"],
  [1500, "1.5s"],
  [90_000, "1m30s"],
  [7_200_000, "2h"],
  [90_000_000, "1d1h"],
])("writes %d ms as %s", (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test("reads back what it writes", () => {
  const roundTrip = fc.property(fc.nat({ max: 2 ** 40 }), (ms) => {
    expect(parseDuration(formatDuration(ms))).toBe(ms);
  });
  fc.assert(roundTrip, { seed: 1 });
});

import { expect, test } from "vitest";
import { awaitedSpanOf, readUntil } from "./decide-wait.ts";

const NOW = Date.parse("2030-01-01T00:00:00Z");

test.for([
  ["2030-01-01T02:00:00+02:00", 0],
  ["2030-01-01t00:00:01.5z", 1_500],
  ["2030-01-01T00:00:00.0010Z", 1],
  ["2030-01-01T00:00:00.0011Z", 2],
  ["2029-12-31T23:59:60Z", 0],
  ["2031-01-01T00:00:00Z", 365 * 86_400_000],
] as const)("until %s is never read as earlier than it is", ([text, afterMs]) => {
  expect(readUntil(JSON.stringify(text), NOW)).toBe(NOW + afterMs);
});

test.for([
  ['"2030-02-30T00:00:00Z"', "no valid time"],
  ['"2030-01-01"', "no valid time"],
  ['"2030-01-01T00:00:00"', "no valid time"],
  ["1893456000", "no valid time"],
  ["null", "no valid time"],
  ['"2031-01-01T00:00:01Z"', "more than 365 days ahead"],
])("until refuses %s", ([json, cause]) => {
  expect(readUntil(json, NOW)).toContain(cause);
});

test.for([
  { startedAtMs: 950, fromMs: 950 },
  { startedAtMs: 0, fromMs: 900 },
])(
  "a run from $startedAtMs takes events from $fromMs until its timeout",
  ({ startedAtMs, fromMs }) => {
    expect(awaitedSpanOf({ startedAtMs, sinceMs: 1_000, timeoutMs: 100 })).toEqual({
      fromMs,
      toMs: 1_100,
    });
  },
);

import { expect, test } from "vitest";
import { endsWait, readUntil } from "./decide-wait.ts";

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
  { startedAtMs: 950, acceptedAtMs: 949, counts: false },
  { startedAtMs: 950, acceptedAtMs: 950, counts: true },
  { startedAtMs: 0, acceptedAtMs: 899, counts: false },
  { startedAtMs: 0, acceptedAtMs: 900, counts: true },
  { startedAtMs: 0, acceptedAtMs: 1_100, counts: true },
  { startedAtMs: 0, acceptedAtMs: 1_101, counts: false },
])("for a run from $startedAtMs, an event at $acceptedAtMs counts: $counts", (row) => {
  const window = { startedAtMs: row.startedAtMs, sinceMs: 1_000, timeoutMs: 100 };
  expect(endsWait(window, row.acceptedAtMs)).toBe(row.counts);
});

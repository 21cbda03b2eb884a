import fc from "fast-check";
import { expect, test } from "vitest";
import {
  crowdedUpTo,
  isWorthReleasing,
  roomForFinished,
  type StreamContents,
  trimInterval,
} from "./plan.ts";

/** A stream with sequences 1 to 1,000, of 100 bytes each. */
const holding = (
  backlog: number,
  finishedUpTo: number,
  more: Partial<StreamContents> = {},
): StreamContents => ({
  messages: 1_000,
  bytes: 100_000,
  lastSequence: 1_000,
  releasedUpTo: 0,
  backlog,
  finishedUpTo,
  ...more,
});

test.for([
  ["all fit", 0, 2_000, -1, 1, 1_000],
  ["--max-backlog, less what finishes between two trims", 0, 800, -1, 1, 700],
  ["a quarter of the bytes that the backlog leaves", 200, 2_000, 100_000, 1, 200],
  ["none beside a backlog that fills the bytes", 999, 2_000, 100_000, 1, 0],
  ["half of them while storage runs low", 200, 2_000, -1, 0.5, 400],
  ["none once it is short", 200, 2_000, -1, 0, 0],
] as const)(
  "room for finished events: %s",
  ([, backlog, maxBacklog, maxBacklogBytes, share, room]) => {
    expect(roomForFinished(holding(backlog, 0), { maxBacklog, maxBacklogBytes }, share)).toBe(room);
  },
);

test.for([
  ["they fit", holding(100, 900), 900, 0],
  ["the oldest go", holding(100, 900), 600, 300],
  [
    "the oldest that are still held go",
    holding(0, 5_000, { lastSequence: 5_000, releasedUpTo: 4_000 }),
    600,
    4_400,
  ],
  ["behind an old backlog, the newest stay", holding(500, 0), 200, 800],
  ["with no room, all go, wherever they lie", holding(500, 990), 0, 1_000],
] as const)("crowded: %s", ([, contents, room, upTo]) => {
  expect(crowdedUpTo(contents, room)).toBe(upTo);
});

test.for([
  ["one event pins the front", holding(1, 0), 1_000, true],
  ["a purge takes all that has expired", holding(100, 900), 500, false],
  ["a long backlog has a few finished events among it", holding(990, 0), 1_000, false],
  ["the finished ones are all before the backlog", holding(500, 500), 1_000, false],
] as const)("releasing: %s", ([, contents, expiredUpTo, isWorth]) => {
  expect(isWorthReleasing(contents, expiredUpTo)).toBe(isWorth);
});

test("what is kept, and what finishes before the next trim, stays within --max-backlog", () => {
  const cases = fc.tuple(fc.integer({ min: 1, max: 5_000 }), fc.nat(1_000));
  const holds = fc.property(cases, ([maxBacklog, backlog]) => {
    const limits = { maxBacklog, maxBacklogBytes: -1 };
    const room = roomForFinished(holding(backlog, 0), limits, 1);
    expect(room + trimInterval(limits).events).toBeLessThanOrEqual(maxBacklog);
  });
  fc.assert(holds, { seed: 1 });
});

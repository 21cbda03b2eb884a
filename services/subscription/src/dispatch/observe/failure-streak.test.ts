import { expect, test } from "vitest";
import { assessStreak, extendStreak } from "./failure-streak.ts";

const failure = { reason: "status", destination: "d", code: 503 };
const second = (count: number) => new Date(count * 1_000);

/** Failures are given by their times, in seconds. */
test.each([
  ["one failure", [0], true, {}, 4, "tooEarly"],
  ["one whose retry has waited", [0], true, {}, 5, "failingIfWaiting"],
  ["one that became a dead letter", [0], false, {}, 60, "tooEarly"],
  ["three in a row", [0, 1, 2], false, {}, 2, "failing"],
  [
    "three, with a recovery before the last",
    [0, 1, 9],
    false,
    { recoveredAt: "1970-01-01T00:00:05Z" },
    9,
    "tooEarly",
  ],
  ["one more after stored failures", [0], false, { lastFailure: {} }, 0, "failing"],
])("%s", (_name, times, isRetrying, stored, now, assessment) => {
  const streak = times.reduce(
    (before, time) => extendStreak(before, { last: failure, isRetrying }, stored, second(time)),
    undefined,
  );
  expect(assessStreak(streak, stored, now * 1_000)).toBe(assessment);
});

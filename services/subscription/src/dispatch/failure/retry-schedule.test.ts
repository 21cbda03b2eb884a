import { expect, test } from "vitest";
import { isDue, remainingMs, underPolicy } from "./retry-schedule.ts";

const policy = {
  retry: 5,
  backoffPolicy: "exponential",
  backoffDelayMs: 1_000,
  backoffMaxMs: 60_000,
  retryAfterMaxMs: 10_000,
} as const;
const retry = { attempts: 3, failedAtMs: 100_000, askedMs: 0, waitMs: 4_000 };

test.for([
  ["the same policy", {}, 0, 4_000],
  ["a shorter delay", { backoffDelayMs: 10 }, 0, 40],
  ["a lower cap", { backoffMaxMs: 1_500 }, 0, 1_500],
  ["a Retry-After", { backoffDelayMs: 10 }, 7_000, 7_000],
  ["a Retry-After that is now ignored", { retryAfterMaxMs: 0 }, 7_000, 4_000],
] as const)("the wait under %s", ([, edit, askedMs, waitMs]) => {
  expect(underPolicy({ ...retry, askedMs }, { ...policy, ...edit }).waitMs).toBe(waitMs);
});

test.for([
  ["just after the failure", 100_000, 4_000, false],
  ["nearly at its time", 103_980, 20, true],
  ["after its time", 200_000, 0, true],
  ["by a clock that is a little behind", 99_980, 4_020, false],
  ["by a clock that was set back", 5_000, 0, true],
] as const)("what remains %s", ([, nowMs, remaining, due]) => {
  expect([remainingMs(retry, nowMs), isDue(retry, nowMs)]).toEqual([remaining, due]);
});

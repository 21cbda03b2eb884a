import fc from "fast-check";
import { expect, test } from "vitest";
import { RateLimiter } from "./rate-limiter.ts";

/** When each call starts, if each is as late as given. */
function starts(rate: number, latenessesMs: number[]) {
  const rateLimiter = new RateLimiter();
  let nowMs = 0;
  return latenessesMs.map((lateMs) => {
    nowMs = Math.max(nowMs, rateLimiter.dueMs(rate) + lateMs);
    rateLimiter.started(rate, nowMs);
    return nowMs;
  });
}

test.each([
  ["calls are evenly spaced", [0, 0, 0, 0], [0, 50, 100, 150]],
  ["a late timer does not lower the rate", [0, 7, 3, 0], [0, 57, 103, 150]],
  ["a quiet spell earns no burst", [0, 5_000, 0, 0], [0, 5_050, 5_100, 5_150]],
])("%s", (_name, latenessesMs, expected) => {
  expect(starts(20, latenessesMs)).toEqual(expected);
});

test.each([
  ["a slow fencing read is made up for", 60, 100],
  ["a pause is not", 5_000, 5_100],
])("%s", (_name, fencingMs, nextMs) => {
  const rateLimiter = new RateLimiter();
  rateLimiter.started(20, 0);
  rateLimiter.started(20, 50 + fencingMs, fencingMs);
  expect(rateLimiter.dueMs(20)).toBe(nextMs);
});

test("no stretch of calls is ahead of the rate by more than the slack", () => {
  const latenesses = fc.array(fc.nat(100), { minLength: 2, maxLength: 50 });
  const property = fc.property(fc.integer({ min: 1, max: 5_000 }), latenesses, (rate, lateMs) => {
    const times = starts(rate, lateMs);
    for (const [index, time] of times.entries()) {
      const idealMs = ((times.length - 1 - index) * 1000) / rate;
      expect(times.at(-1)! - time).toBeGreaterThan(idealMs - 20.001);
    }
  });
  fc.assert(property, { seed: 4 });
});

test("only the latest start can be taken back, so that no two calls come too close", () => {
  const rateLimiter = new RateLimiter();
  const refundFirst = rateLimiter.started(1, 0);
  const refundSecond = rateLimiter.started(1, 1_000);
  refundFirst();
  expect(rateLimiter.dueMs(1)).toBe(2_000);
  refundSecond();
  expect(rateLimiter.dueMs(1)).toBe(1_000);
});

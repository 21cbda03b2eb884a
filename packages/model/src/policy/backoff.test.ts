import fc from "fast-check";
import { expect, test } from "vitest";
import { backoffMs, totalBackoffMs } from "./backoff.ts";

const policy = {
  retry: 100,
  backoffPolicy: "exponential",
  backoffDelayMs: 200,
  backoffMaxMs: 300_000,
  retryAfterMaxMs: 0,
} as const;

test.each([
  ["doubles", {}, [1, 2, 3, 4], [200, 400, 800, 1600]],
  [
    "grows by one delay if linear",
    { backoffPolicy: "linear", backoffDelayMs: 300 },
    [1, 2, 3],
    [300, 600, 900],
  ],
  ["is capped, and never wraps", {}, [12, 33, 100, 2 ** 31], [300_000, 300_000, 300_000, 300_000]],
  ["stays zero", { backoffDelayMs: 0 }, [1, 5_000], [0, 0]],
] as const)("the wait %s", (_title, changes, retries, waits) => {
  expect(retries.map((retry) => backoffMs({ ...policy, ...changes }, retry))).toEqual(waits);
});

test("the total is the sum of the waits", () => {
  const policies = fc.record({
    retry: fc.nat(200),
    backoffPolicy: fc.constantFrom("exponential", "linear"),
    backoffDelayMs: fc.nat(5_000),
    backoffMaxMs: fc.nat(100_000),
    retryAfterMaxMs: fc.constant(0),
  });
  const property = fc.property(policies, (each) => {
    const waits = Array.from({ length: each.retry }, (_, index) => backoffMs(each, index + 1));
    expect(totalBackoffMs(each)).toBe(waits.reduce((sum, wait) => sum + wait, 0));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

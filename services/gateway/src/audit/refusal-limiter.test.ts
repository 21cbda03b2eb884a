import { expect, test } from "vitest";
import type { AuditRecord } from "./record.ts";
import { RefusalLimiter } from "./refusal-limiter.ts";

const refusal = (token: string, verb: string, target: string): AuditRecord => ({
  time: "2026-03-01T14:30:00.000Z",
  token,
  verb,
  target,
  count: 0,
  allowed: false,
  namespaces: [["prod", 0]],
});

test("a flood makes a few entries, which account for every request", () => {
  const limiter = new RefusalLimiter();
  const flood = Array.from({ length: 10_000 }, (_, index) =>
    refusal("support", "purge", `prod/sequence/s${index % 100}`),
  );
  expect(flood.filter((each) => limiter.admit(each))).toHaveLength(5);

  const sums = limiter.endPeriod();
  expect(sums.map(({ requests }) => requests)).toEqual([99, 99, 99, 99, 99, 9_500]);
  expect(sums.at(-1)).toMatchObject({ target: "*", namespaces: [] });
  expect(limiter.endPeriod()).toEqual([]);
  expect(limiter.admit(refusal("support", "purge", "prod/sequence/s0"))).toBe(true);
});

test("one token's flood hides neither its other verbs nor another token", () => {
  const limiter = new RefusalLimiter();
  for (let index = 0; index < 100; index++) limiter.admit(refusal("a", "purge", `ns${index}/*`));
  expect(limiter.admit(refusal("a", "erase", "prod/*"))).toBe(true);
  expect(limiter.admit(refusal("b", "purge", "prod/*"))).toBe(true);
});

import { expect, test } from "vitest";
import { OverwriteBudget } from "./overwrite-budget.ts";

test("a burst of 200 letters is overwritten, and then 10 a second", () => {
  const budget = new OverwriteBudget();
  const takenAt = (nowMs: number) =>
    Array.from({ length: 1_000 }, () => budget.take(nowMs)).filter(Boolean).length;

  expect([0, 0, 1_000, 3_600_000].map(takenAt)).toEqual([200, 0, 10, 200]);
});

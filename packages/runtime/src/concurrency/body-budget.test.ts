import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { BodyBudget } from "./body-budget.ts";

/** Starts work that reserves each of these sizes, and lasts until the test ends it. */
function start(budget, ...sizes) {
  const work = { isAdmitted: false };
  work.done = budget.during((reserve) => {
    void Promise.all(sizes.map((bytes) => reserve(bytes))).then(() => (work.isAdmitted = true));
    return new Promise((succeed, fail) => Object.assign(work, { succeed, fail }));
  });
  return work;
}

async function admitted(...works) {
  await nextTurn();
  return works.map(({ isAdmitted }) => isAdmitted);
}

test("work that does not fit waits until earlier work has succeeded", async () => {
  const budget = new BodyBudget(10);
  const [first, second, third] = [start(budget, 6), start(budget, 6), start(budget, 1)];
  expect(await admitted(first, second, third)).toEqual([true, false, false]);

  first.succeed("result");
  expect(await first.done).toBe("result");
  expect(await admitted(second, third)).toEqual([true, true]);
});

test("work that fails frees its bytes", async () => {
  const budget = new BodyBudget(10);
  const [first, second] = [start(budget, 10), start(budget, 10)];
  first.fail(new Error("broken"));
  await expect(first.done).rejects.toThrow("broken");
  expect(await admitted(second)).toEqual([true]);
});

test("work that ends while it waits keeps no bytes", async () => {
  const budget = new BodyBudget(10);
  const [first, second, third] = [start(budget, 10), start(budget, 10), start(budget, 10)];
  second.succeed();
  expect(await admitted(third)).toEqual([false]);

  first.succeed();
  expect(await admitted(third)).toEqual([true]);
});

test("only the first reservation of a piece of work counts", async () => {
  const budget = new BodyBudget(10);
  expect(await admitted(start(budget, 4, 10), start(budget, 6))).toEqual([true, true]);
});

test("work that is larger than the whole budget runs alone", async () => {
  const budget = new BodyBudget(10);
  expect(await admitted(start(budget, 11), start(budget, 1))).toEqual([true, false]);
});

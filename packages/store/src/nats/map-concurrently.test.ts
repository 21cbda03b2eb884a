import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { mapConcurrently } from "./map-concurrently.ts";

test.for([
  [false, [1, 2, 3, 4]],
  [true, [1, 2]],
])("after a failure, with stopOnError %s, it starts %j", async ([stopOnError, expected]) => {
  const started = [];
  const gate = nextTurn();
  const work = async (item) => {
    started.push(item);
    if (item === 1) throw new Error("refused");
    await gate;
  };

  await expect(mapConcurrently([1, 2, 3, 4], work, { limit: 2, stopOnError })).rejects.toThrow(
    "refused",
  );
  expect(started).toEqual([1, 2]);
  await nextTurn();
  expect(started).toEqual(expected);
});

test("with stopOnError, no call outlives the failure", async () => {
  const ended = [];
  const work = async (item) => {
    if (item === 1) throw new Error("refused");
    await nextTurn();
    ended.push(item);
  };

  await expect(mapConcurrently([1, 2], work, { stopOnError: true })).rejects.toThrow("refused");
  expect(ended).toEqual([2]);
});

import { expect, test } from "vitest";
import { coalesce } from "./coalesce.ts";

test("callers share a run, but never one that began before their call", async () => {
  const finishes: (() => void)[] = [];
  const run = coalesce(() => new Promise((finish) => finishes.push(finish)));
  const done: string[] = [];
  const call = (name: string) => run().then(() => done.push(name));

  const early = [call("a"), call("b")];
  await expect.poll(() => finishes).toHaveLength(1);
  const late = [call("c"), call("d")];
  finishes[0]();
  await Promise.all(early);
  await expect.poll(() => finishes).toHaveLength(2);
  expect(done).toEqual(["a", "b"]);

  finishes[1]();
  await Promise.all(late);
  expect(finishes).toHaveLength(2);
});

test("a failed run fails its own callers, and no later ones", async () => {
  let runs = 0;
  const run = coalesce(async () => {
    if (++runs === 1) throw new Error("first");
  });

  await expect(run()).rejects.toThrow("first");
  await expect(run()).resolves.toBeUndefined();
});

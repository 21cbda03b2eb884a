import { ACK, NAK } from "@millrace/store";
import { expect, test } from "vitest";
import { Throttle } from "./throttle.ts";

const permitFor = (action) => ({ policy: { action } });

/** Calls that stay under way until the test finishes them. */
function calls(throttle: Throttle, amount: number) {
  const started: number[] = [];
  const finishers: (() => void)[] = [];
  const results = Array.from({ length: amount }, (_, index) =>
    throttle.inTurn(() => {
      started.push(index);
      return new Promise((resolve) => finishers.push(() => resolve(ACK)));
    }),
  );
  return { started, results, finishOne: () => finishers.shift()!() };
}

test.each([
  ["no limits", {}, 64],
  ["a concurrency", { concurrency: 5 }, 5],
  ["a rate, for two seconds' worth", { rateLimit: 10 }, 20],
  ["a rate below one a second", { rateLimit: 0.1 }, 1],
  ["a rate that the concurrency caps", { rateLimit: 1_000, concurrency: 8 }, 8],
])("the events to pull under %s", (_name, limits, capacity) => {
  expect(new Throttle({}).capacity(limits)).toBe(capacity);
});

test.each([
  ["one at a time", { concurrency: 1 }, [0], [0, 1]],
  ["up to the concurrency", { concurrency: 3 }, [0, 1, 2], [0, 1, 2, 3]],
])("calls start in order, %s", async (_name, limits, atFirst, afterOne) => {
  const throttle = new Throttle({ acquire: async () => permitFor(limits) });
  const { started, finishOne } = calls(throttle, afterOne.length);

  await expect.poll(() => started).toEqual(atFirst);
  finishOne();
  await expect.poll(() => started).toEqual(afterOne);
});

test("a call from before the limit counts against it", async () => {
  let asked = 0;
  const throttle = new Throttle({ acquire: async () => (asked++, permitFor({ concurrency: 1 })) });
  let finishEarlier!: (action: unknown) => void;
  void throttle.atOnce(new Promise((resolve) => (finishEarlier = resolve)));
  const { started } = calls(throttle, 1);

  await expect.poll(() => asked).toBeGreaterThan(1);
  expect(started).toEqual([]);
  finishEarlier(ACK);
  await expect.poll(() => started).toEqual([0]);
});

test("with no permit, every waiting message gets a nak and no call", async () => {
  const throttle = new Throttle({ acquire: async () => undefined });
  const { started, results } = calls(throttle, 3);

  expect(await Promise.all(results)).toEqual([NAK, NAK, NAK]);
  expect(started).toEqual([]);
  expect(throttle.isIdle).toBe(true);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { type HitSource, newestFirst } from "./hits.ts";

/** Gives one hit in each step, and counts its steps. */
function sourceOf(times: number[], counter = { steps: 0 }): HitSource {
  const newest = times.toSorted((a, b) => b - a);
  async function* steps() {
    for (const timeMs of newest) {
      counter.steps++;
      const hit = { run: "", stream: "", sequence: 1, storedAtMs: timeMs, timeMs };
      yield { hits: [hit], frontierMs: timeMs };
    }
  }
  return { frontierMs: newest[0] ?? 0, steps: steps() };
}

test("every hit comes, the newest first", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(fc.nat(50))), async (streams) => {
      const times: number[] = [];
      for await (const hits of newestFirst(streams.map((each) => sourceOf(each)))) {
        times.push(...hits.map(({ timeMs }) => timeMs));
      }
      expect(times).toEqual(streams.flat().toSorted((a, b) => b - a));
    }),
    { seed: 16 },
  );
});

test("a source with only older hits is not read for the newest", async () => {
  const old = { steps: 0 };

  const first = await newestFirst([sourceOf([1, 2, 3], old), sourceOf([8, 9])]).next();

  expect(first.value).toMatchObject([{ timeMs: 9 }]);
  expect(old.steps).toBe(0);
});

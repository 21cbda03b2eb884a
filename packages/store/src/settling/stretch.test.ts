import fc from "fast-check";
import { expect, test } from "vitest";
import { Stretch } from "./stretch.ts";

const sequencesOf = ({ from, to }) =>
  Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);
const held = (sequences: Iterable<number>) => [...sequences].map((sequence) => ({ sequence }));

test.for([
  ["all, once all are finished", [1, 2, 3], [], [1, 2, 3]],
  ["nothing before the first that came", [7, 8], [], [7, 8]],
  ["those before one that is being worked on", [1, 2, 3, 4], [3], [1, 2]],
  ["those after one that went to another replica", [1, 2, 4, 5], [], [4, 5]],
  ["those after a repeat", [1, 2, 3, 2, 4], [], [4]],
  ["those after a break", [1, 2, "break", 3], [], [3]],
  ["none while an earlier one is being worked on", [1, 3, 4], [1], []],
  ["none that a server numbered again", [5, 6, "break", 5, 6], [], []],
] as const)("a stretch's finished part is %s", ([, steps, unfinished, want]) => {
  const stretch = new Stretch();
  for (const step of steps) {
    if (step === "break") stretch.break();
    else stretch.received(step);
  }
  expect(sequencesOf(stretch.finishedBefore(held(unfinished)))).toEqual(want);
});

test("it never holds an event that was not finished here", () => {
  const acts = ["next", "next", "next", "finish", "finish", "elsewhere", "giveBack", "repeat"];
  const steps = fc.array(fc.tuple(fc.constantFrom(...acts), fc.nat(99)), { size: "medium" });
  let longest = 0;

  const holdsOnlyFinished = fc.property(steps, (history) => {
    const stretch = new Stretch();
    const [working, finished] = [new Set<number>(), new Set<number>()];
    let newest = 0;
    for (const [act, pick] of history) {
      const chosen = [...working][pick % working.size];
      if (act === "elsewhere") newest++;
      if (act === "next" || (act === "repeat" && newest > 0)) {
        const sequence = act === "next" ? ++newest : 1 + (pick % newest);
        stretch.received(sequence);
        working.add(sequence);
      }
      if (act === "finish" && working.delete(chosen)) finished.add(chosen);
      if (act === "giveBack" && working.delete(chosen)) stretch.break();

      const span = sequencesOf(stretch.finishedBefore(held(working)));
      expect(span.filter((sequence) => !finished.has(sequence))).toEqual([]);
      longest = Math.max(longest, span.length);
    }
  });

  fc.assert(holdsOnlyFinished, { seed: 1, numRuns: 1000 });
  expect(longest).toBeGreaterThan(3);
});

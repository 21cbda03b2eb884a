import fc from "fast-check";
import { expect, test } from "vitest";
import { TimerHeap } from "./timer-heap.ts";

const start = fc.oneof(fc.integer({ min: 0, max: 50 }), fc.constant(Number.NEGATIVE_INFINITY));

test("events come out by their start, and then by their sequence, whenever they went in", () => {
  const steps = fc.array(fc.option(start, { freq: 4 }), { maxLength: 3_000, size: "max" });
  const property = fc.property(steps, (all) => {
    const heap = new TimerHeap();
    const model: [number, number][] = [];
    const [popped, expected] = [[], []];
    for (const [sequence, startMs] of all.entries()) {
      if (startMs !== null) {
        heap.push(startMs, sequence);
        const later = model.findIndex(([other]) => other > startMs);
        model.splice(later === -1 ? model.length : later, 0, [startMs, sequence]);
      } else if (model.length > 0) {
        popped.push([heap.earliestMs, heap.pop()]);
        expected.push(model.shift());
      }
    }
    expect(popped).toEqual(expected);
    expect(model.map(() => heap.pop())).toEqual(model.map(([, sequence]) => sequence));
    expect(heap.earliestMs).toBe(Number.POSITIVE_INFINITY);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("a peek names only events that start in time, and leaves them in the heap", () => {
  const heap = new TimerHeap();
  for (const sequence of [1, 2, 3, 4, 5]) heap.push(100 - sequence * 10, sequence);

  expect(heap.peek(70, 10).toSorted((a, b) => a - b)).toEqual([3, 4, 5]);
  expect(heap.peek(70, 1)).toEqual([5]);
  expect(heap.size).toBe(5);
});

import { expect, test } from "vitest";
import { type Position, type Standing, standingOf } from "./standing.ts";

const at = (settledUpTo: number, deliveredUpTo: number, inProgress: number): Position => ({
  settledUpTo,
  deliveredUpTo,
  inProgress,
});
const behind = at(0, 0, 0);

test.for<[string, Position, Position[], Standing]>([
  ["not yet handed out", at(2, 4, 2), [behind], "waiting"],
  ["at the floor", at(5, 9, 1), [behind], "settled"],
  ["handed out, and nothing is open", at(0, 5, 0), [behind], "settled"],
  ["in the gap of the only consumer", at(2, 9, 2), [], "inProgress"],
  ["in the gap, and the others are done", at(2, 9, 2), [at(5, 9, 1), at(0, 7, 0)], "inProgress"],
  ["in a gap that is open throughout", at(2, 9, 7), [behind], "inProgress"],
  ["in the gap, and another still waits", at(2, 9, 6), [at(9, 9, 0), behind], "uncertain"],
  ["in the gaps of two", at(2, 9, 2), [at(4, 5, 1)], "uncertain"],
])("message 5, %s", ([, own, others, expected]) => {
  expect(standingOf(5, own, others)).toBe(expected);
});

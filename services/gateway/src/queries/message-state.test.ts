import { expect, test } from "vitest";
import { type MessageState, messageStateOf, unfinishedRanges } from "./message-state.ts";

/** A consumer with `inProgress` events handed out, of which the `known` ones have been named. */
const at = (
  ackedUpTo: number,
  deliveredUpTo: number,
  inProgress: number,
  known: number[] = [],
) => ({
  consumer: { ackedUpTo, deliveredUpTo, inProgress },
  sequences: new Set(known),
  isComplete: known.length >= inProgress,
});

test.for<[string, ReturnType<typeof at>, MessageState, number]>([
  ["not yet handed out", at(2, 4, 2), "waiting", 3],
  ["at the ack floor", at(5, 9, 1), "acknowledged", 6],
  ["handed out, and nothing is open", at(0, 5, 0), "acknowledged", 6],
  ["named as open", at(2, 9, 2, [5]), "inProgress", 3],
  ["in the gap, and all that are open are named", at(2, 9, 2, [3, 7]), "acknowledged", 3],
  ["with no ack floor yet, and all that are open are named", at(0, 9, 1, [8]), "acknowledged", 8],
  ["in a gap that is open throughout", at(2, 9, 7), "inProgress", 3],
  ["just above the ack floor", at(4, 9, 2), "inProgress", 5],
  ["in the gap, and one that is open is not named", at(2, 9, 2, [3]), "uncertain", 3],
])("message 5, %s", ([, unfinished, expected, first]) => {
  expect(messageStateOf(5, unfinished)).toBe(expected);
  expect(Math.min(...unfinishedRanges(unfinished, 20).map(({ from }) => from))).toBe(first);
});

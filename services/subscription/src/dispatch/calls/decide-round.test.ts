import { expect, test } from "vitest";
import { decideRound } from "./decide-round.ts";

const NOW = 10_000;
const due = (dueMs: number, isInDoubt = false) => ({ dueMs, isInDoubt });
const USUAL = { running: 0, atOnce: 2, hasFailed: false, isStopped: false, patienceMs: 1_000 };
const END = { kind: "end" };
const UNTIL_A_CALL_ENDS = { kind: "wait", untilMs: Number.POSITIVE_INFINITY };

test.for([
  ["nothing is left", { waiting: [] }, END],
  [
    "the first that is due starts",
    { waiting: [due(NOW + 1), due(0)] },
    { kind: "start", index: 1 },
  ],
  ["no more start than may run", { waiting: [due(0)], running: 2 }, UNTIL_A_CALL_ENDS],
  ["a short wait is spent here", { waiting: [due(11_000)] }, { kind: "wait", untilMs: 11_000 }],
  ["a long wait is not", { waiting: [due(11_001)] }, END],
  [
    "unless a call is running",
    { waiting: [due(99_000)], running: 1 },
    { kind: "wait", untilMs: 99_000 },
  ],
  ["after a failure, none starts", { waiting: [due(0)], hasFailed: true }, END],
  [
    "calls in flight end first",
    { waiting: [due(0)], hasFailed: true, running: 1 },
    UNTIL_A_CALL_ENDS,
  ],
  [
    "one in doubt is settled",
    { waiting: [due(0), due(99_000, true)], hasFailed: true },
    { kind: "start", index: 1 },
  ],
  ["but not after a stop", { waiting: [due(0, true)], hasFailed: true, isStopped: true }, END],
] as const)("%s", ([, state, decision]) => {
  expect(decideRound({ ...USUAL, ...state }, NOW)).toEqual(decision);
});

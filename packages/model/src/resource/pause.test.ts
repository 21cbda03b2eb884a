import { expect, test } from "vitest";
import { stagesOf } from "../flow/expand.ts";
import { pausedAt } from "./pause.ts";
import { revise } from "./revise.ts";

const birth = { uid: "u", now: "now" };

/** A step is "URI" or "NAME=URI". */
function sequence(steps: string) {
  const spec = {
    steps: steps.split(" ").map((step) => {
      const [uri, name] = step.split("=").toReversed();
      return { uri, name };
    }),
  };
  return { apiVersion: "v1", kind: "Sequence", metadata: { name: "f", namespace: "n" }, spec };
}

test.each([
  ["the same file", "a b", 1, "a b", [1]],
  ["a new destination in its place", "a b", 1, "a c", [1]],
  ["a step before it", "a b", 1, "a x b", [2]],
  ["a step before the entry", "a b", 0, "x a b", [0, 1]],
  ["a swap", "a b", 1, "b a", [0]],
  ["a move and a new destination, under its name", "a pay=b", 1, "a x pay=c", [2]],
  ["a new name", "a pay=b", 1, "a charge=b", [1]],
  ["its removal", "a b c", 1, "a c", []],
  ["an edit beside its twin", "a a b", 1, "a a c", [1]],
])("a paused step stays paused through %s", (_name, before, index, after, expected) => {
  const flow = revise(undefined, sequence(before), birth);
  const paused = pausedAt(flow, [stagesOf(flow)[index]], "then");

  const edited = revise(paused, sequence(after), birth);

  const held = stagesOf(edited).filter(({ subscription }) => edited.pausedStages?.[subscription]);
  expect(held.map((stage) => stage.index)).toEqual(expected);
});

import { expect, test } from "vitest";
import { awaits, conclude, fails, holds } from "./conditions.ts";

const waiting = awaits("A", "Waiting", "soon");
const broken = fails("B", "Broken", "no");

test.each([
  [[holds("A"), holds("B")], { status: "True" }],
  [[waiting, holds("B")], { status: "Unknown", reason: "Waiting", message: "soon" }],
  [[waiting, broken], { status: "False", reason: "Broken", message: "no" }],
  [[holds("A"), { ...broken, severity: "Info" as const }], { status: "True" }],
])("Ready copies the worst condition that feeds it: %j", (assessments, ready) => {
  expect(conclude(assessments, undefined, "now")[0]).toEqual({
    type: "Ready",
    ...ready,
    lastTransitionTime: "now",
  });
});

test("a condition is dated only when its status changes", () => {
  const before = { conditions: conclude([waiting, broken], undefined, "then") };

  const times = conclude([holds("A"), broken], before, "now").map(
    (each) => each.lastTransitionTime,
  );

  expect(times).toEqual(["then", "now", "then"]);
});

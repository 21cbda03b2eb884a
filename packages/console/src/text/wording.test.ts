import { expect, test } from "vitest";
import { durationText, titleOf, waitText } from "./wording.ts";

test.each([
  [0, "0s"],
  [250, "250ms"],
  [1_200, "1.2s"],
  [59_990, "about 1m"],
  [90_000, "1m 30s"],
  [3_601_200, "about 1h"],
  [5_400_000, "1h 30m"],
  [90_061_000, "about 1d 1h"],
])("a wait of %i ms is %s", (ms, want) => {
  expect(waitText(ms)).toBe(want);
});

test.each([
  [0, "<1ms"],
  [4.6, "5ms"],
  [1_249, "1.2s"],
  [3_601_200, "1h"],
])("a measured %d ms is %s", (ms, want) => {
  expect(durationText(ms)).toBe(want);
});

test.each([
  [{ role: "step", label: "charge" }, { uri: "http://a/b" }, ["step", "charge"]],
  [{ role: "step", label: "0" }, { uri: "http://a/b" }, ["step 0", "a/b"]],
  [{ role: "branch", label: "1" }, { ref: { name: "pay" }, uri: "/v2" }, ["branch 1", "pay /v2"]],
  [{ role: "step", label: "0", former: true }, { ref: { name: "pay" } }, ["former step 0", "pay"]],
  [{ role: "filter", label: "a", feeds: "c" }, { ref: { name: "c" } }, ["entry of branch", "a"]],
])("the title of %j", (stage, subscriber, want) => {
  expect(titleOf({ stage, subscriber })).toEqual(want);
});

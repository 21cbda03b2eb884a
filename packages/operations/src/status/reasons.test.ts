import { prefixed, suggestionMessage } from "@millrace/model";
import { expect, test } from "vitest";
import { explainOnce } from "./reasons.ts";

test("each missing Endpoint is set out once", () => {
  const missing = (name) => {
    const manifest = ["apiVersion: v1", `metadata: ${name}`];
    const suggestion = { problem: `no "${name}"`, detail: "nor a flag", manifest };
    return { message: suggestionMessage(suggestion), suggestion };
  };
  const reasons = [
    { name: "a", ...missing("till") },
    { name: "b", ...missing("till") },
    { name: "c", ...prefixed("step 0", missing("till")) },
    { name: "d", ...missing("shop") },
    { name: "e", message: "it is being made" },
  ];

  expect(explainOnce(reasons)).toEqual([
    ['a, b: no "till", nor a flag; apply:', "  apiVersion: v1", "  metadata: till"],
    ['c: step 0: no "till"; see above'],
    ['d: no "shop", nor a flag; apply:', "  apiVersion: v1", "  metadata: shop"],
    ["e: it is being made"],
  ]);
});

test("a status that was stored without a suggestion is shown as plain text", () => {
  const message = 'no "till"; apply {apiVersion: v1}';

  expect(explainOnce([{ name: "a", message }])).toEqual([[`a: ${message}`]]);
});

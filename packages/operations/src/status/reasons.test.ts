import { expect, test } from "vitest";
import { explainOnce } from "./reasons.ts";

test("each missing Endpoint is set out once", () => {
  const missing = (name) => `no "${name}", nor a flag; apply {apiVersion: v1, metadata: ${name}}`;
  const reasons = [
    { name: "a", message: missing("till") },
    { name: "b", message: missing("till") },
    { name: "c", message: `step 0: ${missing("till")}` },
    { name: "d", message: missing("shop") },
    { name: "e", message: "it is being made" },
  ];

  expect(explainOnce(reasons)).toEqual([
    ['a, b: no "till", nor a flag; apply:', "  apiVersion: v1", "  metadata: till"],
    ['c: step 0: no "till"; see above'],
    ['d: no "shop", nor a flag; apply:', "  apiVersion: v1", "  metadata: shop"],
    ["e: it is being made"],
  ]);
});

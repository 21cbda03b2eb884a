import { expect, test } from "vitest";
import { stoppedLines } from "./delivering-text.ts";
import { explainOnce } from "./reasons.ts";

test.for([
  ["2026-03-01T02:59:00Z", "; answer 200 with a CloudEvent, or set delivery.onNoReply"],
  ["2026-03-01T01:00:00Z", ""],
  [undefined, ""],
])("after an unplanned stop at %s, the advice is %j", ([lastUnplannedTime, advice]) => {
  const stopped = { count: 2, lastTime: "2026-03-01T02:59:00Z", steps: ["step charge"] };

  expect(stoppedLines({ ...stopped, lastUnplannedTime }, Date.parse("2026-03-01T03:00Z"))).toEqual([
    `2 events went no further than step charge for want of a reply, the last 60s ago${advice}`,
  ]);
});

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

import { expect, test } from "vitest";
import { holdOf, stoppedLines } from "./health-text.ts";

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

test.for([
  ["Paused", ""],
  ["Failing", "step a is paused too; "],
  ["Restored", "step a is paused too; "],
])("beside the reason %s, the advice to resume starts with %j", ([reason, start]) => {
  const since = "2026-03-01T02:59:00Z";
  const conditions = [
    { type: "Ready", status: "True" },
    { type: "Delivering", status: "False", reason, lastTransitionTime: since },
  ];
  const name = { namespace: "default", name: "flow" };
  const resource = { kind: "Sequence", metadata: name, status: { conditions } };
  const pauses = [{ kind: "Sequence", ...name, step: "a", since }];

  expect(holdOf({ resource, pauses })?.advice.at(-1)).toBe(
    `${start}to go on: millrace resume sequence/flow --step a`,
  );
});

import { expect, test } from "vitest";
import { gravestOf, healthOf } from "./health.ts";

const condition = (type, status, reason?) => ({ type, status, reason, lastTransitionTime: "t" });
const READY = condition("Ready", "True");
const NOT_READY = condition("Ready", "False", "NoEndpoint");
const DAMAGED = condition("Intact", "False", "Damaged");
const held = (reason) => condition("Delivering", "False", reason);

test.each([
  ["all is well", [READY, condition("Delivering", "True")], [], undefined],
  ["calls hang", [READY, held("Hanging")], ["held"], "Hanging"],
  [
    "an unresolved reference is said once",
    [NOT_READY, held("Unresolved")],
    ["notReady"],
    "NoEndpoint",
  ],
  ["not Ready comes first", [NOT_READY, held("Failing")], ["notReady", "held"], "NoEndpoint"],
  ["damage comes last", [READY, held("Paused"), DAMAGED], ["held", "damage"], "Paused"],
  ["damage alone", [READY, DAMAGED], ["damage"], "Damaged"],
  [
    "an old failure is no alarm",
    [READY, condition("Delivering", "True", "LastCallFailed")],
    ["lastFailure"],
    undefined,
  ],
])("%s", (_name, conditions, fields, gravest) => {
  const health = healthOf({ conditions });
  expect(Object.keys(health).filter((field) => health[field])).toEqual(fields);
  expect(gravestOf(health)?.reason).toBe(gravest);
});

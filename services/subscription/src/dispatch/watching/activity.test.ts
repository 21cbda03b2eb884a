import { expect, test } from "vitest";
import { withSighting } from "./activity.ts";

const revision = { uid: "s", generation: 1, number: 1 };
const failing = { revision, message: "503", since: "early" };
const later = { ...failing, message: "500", since: "late" };
const edited = { ...later, revision: { ...revision, number: 2 } };
const lacking = (replica: string) => ({ obstacle: { replica, message: "m", since: "early" } });

test.each([
  ["no news changes nothing", { failing }, {}, { failing }],
  ["failures start", {}, { calls: failing }, { failing }],
  [
    "failures keep their start",
    { failing },
    { calls: later },
    { failing: { ...later, since: "early" } },
  ],
  ["failures under a new policy start afresh", { failing }, { calls: edited }, { failing: edited }],
  ["any replica's success ends them", { failing }, { calls: "succeeding" }, { recoveredAt: "now" }],
  ["a secret that has come", lacking("us"), {}, { recoveredAt: "now" }],
  ["another replica still lacks it", lacking("other"), {}, lacking("other")],
  ["the replica that lacked it is gone", lacking("gone"), {}, { recoveredAt: "now" }],
  ["its successor lacks it too", lacking("gone"), { obstacle: { message: "m" } }, lacking("us")],
  [
    "stops add up",
    { stopped: { count: 2, lastTime: "early" } },
    { stopped: 3 },
    { stopped: { count: 5, lastTime: "now" } },
  ],
])("%s", (_name, stored, seen, expected) => {
  const sighting = { replica: "us", stopped: 0, ...seen };
  expect(withSighting(stored, sighting, (replica) => replica === "gone", "now")).toEqual(expected);
});

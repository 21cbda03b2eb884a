import { expect, test } from "vitest";
import { withHealthUpdate } from "./health-update.ts";

const revision = { uid: "s", generation: 1, number: 1 };
const failing = { revision, message: "503", since: "early" };
const later = { ...failing, message: "500", since: "late" };
const edited = { ...later, revision: { ...revision, number: 2 } };
const at = (seconds: number) => ({
  ...failing,
  last: { destination: "d", cause: "503", time: new Date(seconds * 1_000).toISOString() },
});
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
  [
    "and keep it under a new policy",
    { failing },
    { calls: edited },
    { failing: { ...edited, since: "early" } },
  ],
  [
    "a failure like the last is not stored",
    { failing: at(0) },
    { calls: at(9) },
    { failing: at(0) },
  ],
  ["unless that is some time ago", { failing: at(0) }, { calls: at(10) }, { failing: at(10) }],
  [
    "with nothing waiting, the latest failure becomes a note",
    { failing: at(0) },
    { idle: { last: at(5).last } },
    { lastFailure: at(5).last, recoveredAt: "now" },
  ],
  ["a success ends the note", { lastFailure: at(0).last }, { calls: "succeeding" }, {}],
  [
    "failures after a quiet spell start afresh",
    { lastFailure: at(0).last, recoveredAt: "later" },
    { calls: at(50) },
    { failing: { ...at(50), since: at(50).last.time }, recoveredAt: "later" },
  ],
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
  const update = { replica: "us", stopped: 0, ...seen };
  expect(withHealthUpdate(stored, update, (replica) => replica === "gone", "now")).toEqual(
    expected,
  );
});

const time = (seconds: number) => new Date(seconds * 1_000).toISOString();
const theirs = { ...at(0), replica: "other" };
const disputed = { ...theirs, disputedAt: time(2) };

test.each([
  ["our success only disputes another's failures", theirs, { calls: "succeeding" }, 2, disputed],
  ["further successes leave the dispute as it is", disputed, { calls: "succeeding" }, 3, disputed],
  ["a further failure ends the dispute", disputed, { calls: at(3) }, 3, at(3)],
  ["with no further failure, the trouble ends", disputed, {}, 6, undefined],
  ["also amid successes", disputed, { calls: "succeeding" }, 6, undefined],
  [
    "a replica's own success ends it at once",
    { ...theirs, replica: "us" },
    { calls: "succeeding" },
    2,
    undefined,
  ],
  [
    "so does any, if that replica is gone",
    { ...theirs, replica: "gone" },
    { calls: "succeeding" },
    2,
    undefined,
  ],
])("with two replicas, %s", (_name, stored, seen, seconds, expected) => {
  const update = { replica: "us", stopped: 0, ...seen };
  const isGone = (replica) => replica === "gone";
  expect(withHealthUpdate({ failing: stored }, update, isGone, time(seconds)).failing).toEqual(
    expected,
  );
});

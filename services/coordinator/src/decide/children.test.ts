import { expect, test } from "vitest";
import {
  manifest,
  parallel,
  pingSource,
  type Row,
  running,
  Scenario,
  sequence,
  service,
} from "./flow.fixtures.ts";

test.each<Row>([
  {
    name: "a new Sequence gets its Subscriptions, then its Channels from last to first",
    given: new Scenario(sequence("a", "b")),
    want: [
      "create Subscription 0",
      "create Subscription 1",
      "create Channel 1",
      "create Channel 0",
    ],
  },
  {
    name: "a new Parallel gets two Subscriptions for a branch, and its entry Channel last",
    given: new Scenario(parallel("a")),
    want: [
      "create Subscription filter-0",
      "create Subscription 0",
      "create Channel 0",
      "create Channel entry",
    ],
  },
  {
    name: "a new PingSource gets one Subscription and one Channel",
    given: new Scenario(pingSource(service("a"))),
    want: ["create Subscription entry", "create Channel entry"],
  },
  { name: "a running flow needs nothing", given: running(sequence("a", "b")), want: [] },
  {
    name: "a missing child is created again",
    given: running(sequence("a", "b")).erase("Channel 1"),
    want: ["create Channel 1"],
  },
  {
    name: "every edit rewrites every Subscription, so that a stale coordinator's write fails",
    given: running(sequence("a", "b")).edit(sequence("a", "c")),
    want: ["update Subscription 0", "update Subscription 1"],
  },
  {
    name: "an inserted step builds a whole new list before the first step switches to it",
    given: running(sequence("a", "b")).edit(sequence("a", "x", "b")),
    want: [
      "create Subscription 1-r2",
      "create Subscription 2-r2",
      "create Channel 2-r2",
      "create Channel 1-r2",
      "update Subscription 0",
      "update Subscription 1",
    ],
  },
  {
    name: "a former step that another one still feeds gets its missing Channel",
    given: running(sequence("a", "b", "c"))
      .edit(sequence("a"))
      .turn()
      .erase("Channel 1", "Channel 2"),
    want: ["create Channel 2"],
  },
])("$name", ({ given, want }) => {
  expect(given.nextEffects()).toEqual(want);
});

test.each([
  ["another step changes", [service("a"), service("c")], 1],
  ["its destination changes", [service("c"), service("b")], 2],
  ["it is given a name", [{ ...service("a"), name: "check" }, service("b")], 2],
])("the first step's generation when %s", (_name, steps, want) => {
  const edited = running(sequence("a", "b")).edit(manifest("Sequence", { steps })).turn();
  expect(edited.child("Subscription 0").metadata.generation).toBe(want);
});

import { describe, expect, test } from "vitest";
import { parallel, type Row, running, type Scenario, sequence } from "./flow.fixtures.ts";

/** Leaves out the write of the status, which has tests of its own. */
const effectsOf = (given: Scenario) =>
  given.nextEffects().filter((effect) => effect !== "writeRecord");

describe("deleting a flow", () => {
  const deleted = () => running(sequence("a", "b", "c")).deleteFlow();
  const CHANNELS = ["Channel 0", "Channel 1", "Channel 2"];
  const SUBSCRIPTIONS = ["Subscription 0", "Subscription 1", "Subscription 2"];

  test.each<Row>([
    { name: "the entry Channel goes first", given: deleted(), want: ["retire Channel 0"] },
    { name: "nothing else goes while it drains", given: deleted().turn(), want: [] },
    {
      name: "a Channel goes once nothing feeds it",
      given: deleted().erase("Channel 0"),
      want: ["retire Channel 1"],
    },
    {
      name: "the Subscriptions go after the last Channel",
      given: deleted().erase(...CHANNELS),
      want: SUBSCRIPTIONS.map((child) => `retire ${child}`),
    },
    {
      name: "the flow is erased after its last child",
      given: deleted().erase(...CHANNELS, ...SUBSCRIPTIONS),
      want: ["erase"],
    },
    {
      name: "former steps wait for the entry, which may still reply into them",
      given: running(sequence("a", "b")).edit(sequence("a")).turn().deleteFlow(),
      want: ["retire Channel 0"],
    },
    {
      name: "a Parallel's branches go together",
      given: running(parallel("a", "b")).deleteFlow().erase("Channel entry"),
      want: ["retire Channel 1", "retire Channel 0"],
    },
    {
      name: "force removes every child at once",
      given: running(sequence("a")).deleteFlow({ force: true }),
      want: ["force Channel 0", "force Subscription 0"],
    },
    {
      name: "children that outlived their flow are removed by force",
      given: running(sequence("a")).eraseFlow(),
      want: ["force Channel 0", "force Subscription 0"],
    },
    {
      name: "the children of a flow that only seems to be missing are kept",
      given: running(sequence("a")).eraseFlow({ isRecorded: false }),
      want: [],
    },
  ])("$name", ({ given, want }) => {
    expect(effectsOf(given)).toEqual(want);
  });
});

describe("winding down the steps that an edit took out of a Sequence", () => {
  const edited = () =>
    running(sequence("a", "b", "c"))
      .edit(sequence("a"))
      .turn();
  const cutOff = () => edited().childrenReady().turn();

  test.each<Row>([
    { name: "nothing happens until the edit is in effect", given: edited(), want: [] },
    {
      name: "then each former step gets a cutoff",
      given: edited().childrenReady(),
      want: ["cutOff Subscription 1", "cutOff Subscription 2"],
    },
    {
      name: "the first former Channel goes once the entry and its own step have finished",
      given: cutOff(),
      want: ["retire Channel 1 after Subscription 0 and Subscription 1"],
    },
    {
      name: "its Subscription follows it",
      given: cutOff().erase("Channel 1"),
      want: ["retire Subscription 1"],
    },
    {
      name: "only then is it the next step's turn",
      given: cutOff().erase("Channel 1", "Subscription 1"),
      want: ["retire Channel 2 after Subscription 0 and Subscription 2"],
    },
    {
      name: "a Channel that no step uses is retired",
      given: edited().erase("Subscription 1", "Subscription 2", "Channel 2"),
      want: ["retire Channel 1"],
    },
  ])("$name", ({ given, want }) => {
    expect(effectsOf(given)).toEqual(want);
  });

  test("the coordinator keeps taking turns until the last former step is gone", () => {
    const former = ["Channel 1", "Subscription 1", "Channel 2", "Subscription 2"];
    expect(cutOff().decide().waiting).toBe(true);
    expect(
      cutOff()
        .erase(...former)
        .decide().waiting,
    ).toBe(false);
  });
});

describe("winding down a branch that an edit took out of a Parallel", () => {
  const cutOff = () =>
    running(parallel("a", "b")).edit(parallel("a")).turn().childrenReady().turn();

  test.each<Row>([
    { name: "the filter stays until its cutoff is in effect", given: cutOff(), want: [] },
    {
      name: "then the filter goes, and the shared entry Channel stays",
      given: cutOff().childrenReady(),
      want: ["retire Subscription filter-1 after Subscription filter-1"],
    },
    {
      name: "the branch's Channel goes after its filter",
      given: cutOff().erase("Subscription filter-1"),
      want: ["retire Channel 1 after Subscription 1"],
    },
  ])("$name", ({ given, want }) => {
    expect(effectsOf(given)).toEqual(want);
  });
});

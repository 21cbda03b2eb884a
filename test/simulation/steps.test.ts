import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Decisions } from "../../packages/store/src/waits/decisions.ts";
import { flowOf, TIMEOUT_MS } from "./steps/flow.ts";
import { brokenBy, isLeftStanding } from "./steps/invariants.ts";
import { Run, type Scenario } from "./steps/run.ts";
import { Scheduler } from "./steps/scheduler.ts";

/** Lets a test hide from the engine that a delivery is a repeat. */
const sabotage = vi.hoisted(() => ({ hidesDoubt: false }));

vi.mock(
  "../../services/subscription/src/dispatch/failure/retry-schedule.ts",
  async (importOriginal) => {
    const real =
      await importOriginal<
        typeof import("../../services/subscription/src/dispatch/failure/retry-schedule.ts")
      >();
    return { ...real, isInDoubt: (message) => !sabotage.hidesDoubt && real.isInDoubt(message) };
  },
);

// Fake timers do not reach this module.
vi.mock("node:timers/promises", () => ({
  setTimeout: (delayMs: number) => new Promise((resolve) => setTimeout(resolve, delayMs)),
}));

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] }));
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  sabotage.hidesDoubt = false;
});

const SEEDS = Number(process.env.SIMULATION_SEEDS ?? 250);
const FLOWS = {
  undoing: flowOf("undo", "fail"),
  holding: flowOf("hold", "fail"),
  continuing: flowOf("undo", "continue"),
};

function scenarioOf(seed: number): Scenario {
  const choices = new Scheduler(-seed);
  return {
    seed,
    flow: choices.pick([FLOWS.undoing, FLOWS.undoing, FLOWS.holding, FLOWS.continuing]),
    refused: choices.pick([
      [],
      ["reserve-b"],
      ["reserve-b"],
      ["quote"],
      ["charge"],
      ["ship"],
      ["ship", "undo/quote"],
    ]),
    flakiness: choices.pick([0, 0.2, 0.5]),
    approvals: choices.pick([[], ["early"], [0, 4], [1_000], [TIMEOUT_MS - 200], [TIMEOUT_MS + 1]]),
    hurriesAfterMs: choices.pick([undefined, undefined, undefined, 900]),
    faultRate: choices.pick([0.03, 0.08, 0.15]),
    faultsFrom: choices.pick([0, 0, 0, 10, 20, 30]),
    interventions: choices.pick([0, 3]),
  };
}

/** Plays the scenarios of some seeds, up to the first that breaks an invariant that is looked for. */
async function firstBroken(seeds: number, wanted = /./, change: Partial<Scenario> = {}) {
  for (let seed = 1; seed <= seeds; seed++) {
    const broken = brokenBy(await new Run({ ...scenarioOf(seed), ...change }).play());
    if (broken.some((name) => wanted.test(name))) return { seed, broken };
  }
  return undefined;
}

test("every invariant holds under crashes, freezes, lost answers, forgotten ids and operators", async () => {
  expect(await firstBroken(SEEDS)).toBeUndefined();
});

test.for([
  { story: "is approved as it begins to wait", refused: [], approvals: [0], ends: "done" },
  { story: "times out", refused: [], approvals: [], ends: "undo/reserve-a" },
  { story: "has an item refused", refused: ["reserve-b"], approvals: [], ends: "undo/reserve-a" },
  { story: "fails at its last step", refused: ["ship"], approvals: [1_000], ends: "undo/charge" },
])("a run that $story survives a crash after any write", async ({ refused, approvals, ends }) => {
  const scenario = { seed: 1, flow: FLOWS.undoing, flakiness: 0, refused, approvals };
  const { writes } = await new Run(scenario).play();

  for (let crashAt = 1; crashAt <= writes; crashAt++) {
    const run = await new Run({ ...scenario, crashAt }).play();
    const seen = { crashAt, broken: brokenBy(run), hasEnded: run.shop.hasDone(ends) };
    expect(seen).toEqual({ crashAt, broken: [], hasEnded: true });
  }
});

/**
 * Strikes the first delivery of a refused `forEach` at each of its writes, and then crashes its repeat
 * at each of those. Gives the first case in which an item is neither undone nor in a held letter.
 */
async function firstLeftStanding(fault: "crashAt" | "freezeAt", flow = FLOWS.undoing) {
  const scenario = { flow, flakiness: 0, refused: ["reserve-b"], approvals: [] };
  for (let seed = 1; seed <= 15; seed++) {
    for (let first = 2; first <= 5; first++) {
      for (let crashAgainAt = first + 1; crashAgainAt <= first + 8; crashAgainAt++) {
        const run = await new Run({ ...scenario, seed, [fault]: first, crashAgainAt }).play();
        const standing = run.shop.calls.find((call) => isLeftStanding(run, call));
        if (standing) return { seed, first, crashAgainAt, item: standing.name };
      }
    }
  }
  return undefined;
}

/** Grants this proposal every time, and stores none of them. */
function forgetProposal(forgotten: string) {
  const decide = Reflect.get(Decisions.prototype, "decide");
  vi.spyOn(Decisions.prototype, "decide").mockImplementation(async function (id, proposal) {
    return proposal === forgotten ? proposal : decide.call(this, id, proposal);
  });
}

// A repeat calls items that the first delivery never reached, so the first's undo does not list them.
test("a refused forEach is wholly undone, although its repeat crashes too", async () => {
  expect(await firstLeftStanding("crashAt")).toBeUndefined();
});

test("control: if a repeat did not record that it has begun, its crash would leave an item standing", async () => {
  forgetProposal("begun");

  expect(await firstLeftStanding("crashAt")).toBeDefined();
});

test.for(["undoing", "holding"] as const)(
  "a frozen delivery of a refused forEach leaves out no item of its crashed repeat, when %s",
  async (flow) => {
    expect(await firstLeftStanding("freezeAt", FLOWS[flow])).toBeUndefined();
  },
);

test("control: if a frozen delivery acknowledged regardless, its repeat's crash would leave an item standing", async () => {
  forgetProposal("ended");

  expect(await firstLeftStanding("freezeAt")).toBeDefined();
});

test("a crash as the awaited event passes the run leaves no copy of the run waiting", async () => {
  const scenario = { flow: FLOWS.undoing, flakiness: 0, refused: [], approvals: [0] };
  const broken: string[] = [];

  // The seed decides whether the event is heard before the run's first look, its second, or neither.
  for (let seed = 1; seed <= 30; seed++) {
    broken.push(...brokenBy(await new Run({ ...scenario, seed, crashAt: "scheduling" }).play()));
  }

  expect(broken).toEqual([]);
});

test.for([
  {
    wanted: /both undone and carried on/,
    change: { flakiness: 0.5, approvals: ["early" as const] },
  },
  {
    wanted: /a wait ends in one way/,
    change: {
      flakiness: 0,
      refused: [],
      approvals: [1_000],
      hurriesAfterMs: 900,
      interventions: 0,
      faultsFrom: 20,
      faultRate: 0.2,
    },
  },
])(
  "control: if every decision were granted, it would break $wanted",
  async ({ wanted, change }) => {
    vi.spyOn(Decisions.prototype, "decide").mockImplementation(async (_id, proposal) => proposal);

    expect(await firstBroken(500, wanted, change)).toBeDefined();
  },
);

test("control: if a crash left no doubt, a run would be undone while an outcome is unknown", async () => {
  sabotage.hidesDoubt = true;

  expect(await firstBroken(500, /unknown/, { refused: ["reserve-b"] })).toBeDefined();
});

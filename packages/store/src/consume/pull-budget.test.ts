import { MIB } from "@millrace/model";
import fc from "fast-check";
import { expect, test } from "vitest";
import { OpenPulls } from "./open-pulls.ts";
import { PullBudget, PullShare } from "./pull-budget.ts";

/** Takes messages of one size and finishes none, as for a subscriber that hangs. */
function takeAll(budget: PullBudget, bytes: number) {
  const share = new PullShare(budget);
  const holds = [];
  for (let granted; (granted = budget.grant(share.heldBytes, bytes, bytes)) > 0; ) {
    holds.push(share.hold(bytes));
    budget.endGrant(granted);
  }
  return holds;
}

test("each consumer that hangs leaves room for the next, and the total is bounded", () => {
  const sizes = fc.array(fc.integer({ min: 50_000, max: MIB }), { minLength: 1, maxLength: 40 });
  const holds = fc.property(sizes, (all) => {
    const budget = new PullBudget();
    const taken = all.map((bytes) => takeAll(budget, bytes).length * bytes);
    expect(Math.min(...taken)).toBeGreaterThan(0);
    expect(Math.max(...taken)).toBeLessThanOrEqual(24 * MIB);
    expect(taken.reduce((a, b) => a + b)).toBeLessThanOrEqual(97 * MIB);
  });
  fc.assert(holds, { seed: 1, numRuns: 50 });
});

test("grants that are on their way stay far below what NATS lets wait for a client", () => {
  const budget = new PullBudget();
  const grants = Array.from({ length: 100 }, () => budget.grant(0, MIB, 64 * MIB));
  expect(grants.reduce((a, b) => a + b)).toBe(16 * MIB);
});

test("a message larger than the whole budget is still granted, alone", () => {
  const budget = new PullBudget();
  expect([1, 2].map(() => budget.grant(0, 50 * MIB, 50 * MIB))).toEqual([50 * MIB, 0]);
});

test("a body is regained once another has been released", async () => {
  const budget = new PullBudget();
  const share = new PullShare(budget);
  const [first, second] = [share.hold(30 * MIB), share.hold(30 * MIB)];
  first.release();

  const regained = first.regain();
  expect(share.heldBytes).toBe(30 * MIB);
  second.release();
  second.release();
  await regained;

  expect(share.heldBytes).toBe(30 * MIB);
});

test("bodies that wait in many ordered lines leave room for the first of each line", async () => {
  const budget = new PullBudget();
  const firsts = Array.from({ length: 100 }, () => {
    const share = new PullShare(budget);
    const first = share.hold(MIB);
    first.release();
    for (const later of [share.hold(MIB), share.hold(MIB)]) if (!later.mayWait()) later.release();
    return first;
  });

  const delivered = await Promise.all(
    firsts.map((first) => first.regain().then(() => first.release())),
  );

  expect(delivered).toHaveLength(100);
});

test.for<[string, (open: OpenPulls) => void, number]>([
  ["a message comes", (open) => open.received(100), 14],
  ["one ends with some left", (open) => (open.received(100), open.end("b", 4, 400)), 10],
  ["one is refused", (open) => open.end("a"), 5],
  ["the bytes of both are used up", (open) => open.received(1_500), 0],
  ["one is overdue", (open) => open.forgetOverdue(1), 5],
  ["the status of a forgotten one comes", (open) => (open.forgetOverdue(1), open.end("a", 10)), 5],
])("of two open pulls, when %s", ([, happen, expected]) => {
  const open = new OpenPulls();
  open.add("a", { batch: 10, bytes: 1_000, deadline: 1 });
  open.add("b", { batch: 5, bytes: 500, deadline: 2 });
  happen(open);
  expect(open.messages).toBe(expected);
});

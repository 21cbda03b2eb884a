import { expect } from "vitest";
import { test } from "../harness/index.ts";
import { releasedCommand } from "../harness/release.ts";
import { patchedBuild } from "./patched-build.ts";
import { USUAL } from "./plan.ts";
import { faultRun } from "./run.ts";

// Each build here has a known defect, which the run must find. Each meets only the kind of fault
// that brings its defect out, so the runs are short and a loss has one possible cause.
const SHORT = { ...USUAL, nodes: 1, events: 2_000, hasOrders: false };

test("control: the first release loses events to a kill in a commit", async ({ defer, skip }) => {
  const report = await faultRun(defer, {
    ...SHORT,
    name: "released",
    command: await releasedCommand(),
    kinds: ["kill a node in a commit"],
    faults: 3,
  });

  skip(!report.hasBatches, "this nats-server has no atomic batches");
  expect(report.lostToFaults).toBeGreaterThan(0);
});

test("control: a dispatcher that acknowledges early loses events", async ({ defer }) => {
  const taking = "this.#working.set(message.sequence, message);";
  const acknowledging = 'void this.#acker.ack([{ ackSubject: message.ackSubject, verb: "ack" }]);';
  const report = await faultRun(defer, {
    ...SHORT,
    name: "acknowledging-early",
    command: await patchedBuild(defer, taking, acknowledging + taking),
    kinds: ["kill a service"],
    faults: 12,
  });

  expect(report.lostToFaults).toBeGreaterThan(0);
});

test("control: trimming that ignores the consumers loses events", async ({ defer }) => {
  const report = await faultRun(defer, {
    ...SHORT,
    name: "trimming-too-far",
    command: await patchedBuild(defer, "Math.min(expiredUpTo, finishedUpTo)", "expiredUpTo"),
    kinds: ["cut connections"],
    faults: 2,
    dedupeWindowMs: 4_000,
  });

  expect(report.lost).toBeGreaterThan(0);
});

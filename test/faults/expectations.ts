import { expect } from "vitest";
import { BROKEN_ORDERS } from "./orders/judge.ts";
import type { Report } from "./run.ts";

const LONG_RUN_EVENTS = 20_000;

export function expectPromisesKept(report: Report) {
  expect(report, `examples:\n${report.examples.join("\n")}\n`).toMatchObject({
    lost: 0,
    misplaced: 0,
    mixed: 0,
    altered: 0,
    rekeyed: 0,
    doubled: 0,
    ...Object.fromEntries(Object.keys(BROKEN_ORDERS).map((how) => [how, 0])),
    unsettled: [],
    crashes: [],
  });
}

/** A run in which these never happened would pass without having tested them. */
export function expectAllExercised(report: Report) {
  const { kinds, hasBatches } = report;
  const expected = {
    resentInWindow: true,
    purges: true,
    ordersShipped: true,
    ordersUndone: true,
    ordersTimedOut: true,
    killsInMove: true,
    // These need a trim to meet a slow event at the right moment, which a short run may not bring.
    ...(report.accepted >= LONG_RUN_EVENTS && { retentionAcks: true }),
    batches: hasBatches,
    killsInCommit: kinds.includes("kill a node in a commit"),
    fullDisks: kinds.includes("fill a node's disk"),
    powerCuts: kinds.includes("cut a node's power"),
  };
  const happened = Object.keys(expected).map((what) => [what, report[what] > 0]);
  expect(Object.fromEntries(happened)).toEqual(expected);
}

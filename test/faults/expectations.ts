import { expect } from "vitest";
import type { Report } from "./run.ts";

export function expectPromisesKept(report: Report) {
  expect(report, `examples:\n${report.examples.join("\n")}\n`).toMatchObject({
    lost: 0,
    misplaced: 0,
    mixed: 0,
    altered: 0,
    rekeyed: 0,
    doubled: 0,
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
    retentionAcks: true,
    batches: hasBatches,
    killsInCommit: kinds.includes("kill a node in a commit"),
    fullDisks: kinds.includes("fill a node's disk"),
    powerCuts: kinds.includes("cut a node's power"),
  };
  const happened = Object.keys(expected).map((what) => [what, report[what] > 0]);
  expect(Object.fromEntries(happened)).toEqual(expected);
}

import { expect, test } from "vitest";
import { troublesOf, worstOf } from "./troubles.ts";

const NOW = Date.parse("2026-03-01T03:00:00Z");
const name = { kind: "Sequence", namespace: "default", name: "orders" };
const quiet = { backlog: 0, oldestMs: 0, deadLetters: 0 };
const condition = (reason: string) => ({ reason, message: "why" });
const stoppedAt = (time: string) => {
  const lastTime = `2026-03-01T${time}Z`;
  return { stopped: { count: 2, lastTime, lastUnplannedTime: lastTime } };
};
const failedAt = (time: string) => ({
  filterErrors: { count: 2, lastTime: `2026-03-01T${time}Z`, lastMessage: "why" },
});
const refusedAt = (time: string) => ({
  lastRefusal: { time: `2026-03-01T${time}Z`, cause: "signature", message: "why" },
});
/** A flow repeats the conditions of its step. */
const inStep = (stats: object) => ({
  ...stats,
  troubled: [{ name, ...quiet, ...stats }],
  troubledCount: 1,
});

test.each([
  ["nothing is wrong", {}, false, [], "Ready"],
  ["events in calls are no backlog", { backlog: 50, oldestMs: 300 }, true, [], "Ready"],
  ["a backlog grows", { backlog: 50, oldestMs: 5_000 }, true, ["Growing"], "Growing"],
  ["a backlog is old", { backlog: 1, oldestMs: 90_000 }, false, ["Backlog"], "Backlog"],
  ["a reply was missing just now", inStep(stoppedAt("02:59:00")), false, ["No reply"], "No reply"],
  ["a reply was missing long ago", inStep(stoppedAt("01:00:00")), false, [], "Ready"],
  [
    "a filter failed just now",
    inStep(failedAt("02:59:00")),
    false,
    ["Filter errors"],
    "Filter errors",
  ],
  ["a filter failed long ago", inStep(failedAt("01:00:00")), false, [], "Ready"],
  ["a request was refused just now", refusedAt("02:59:00"), false, ["Refusals"], "Refusals"],
  ["a request was refused long ago", refusedAt("01:00:00"), false, [], "Ready"],
  ["no token can be had", inStep({ held: condition("NoToken") }), false, ["No token"], "No token"],
  ["a step is paused", inStep({ held: condition("Paused") }), false, ["Paused"], "Partly paused"],
  ["all is paused", { held: condition("Paused"), isPaused: true }, false, ["Paused"], "Paused"],
  [
    "a failure outranks dead letters",
    { ...inStep({ held: condition("Failing") }), deadLetters: 3 },
    false,
    ["Failing", "Dead letters"],
    "Failing",
  ],
])("%s", (_name, given, isGrowing, labels, worst) => {
  const entry = { ...name, ...quiet, isPaused: false, troubled: [], troubledCount: 0, ...given };
  const troubles = troublesOf(entry, { isGrowing }, NOW);
  expect(troubles.map(({ label }) => label)).toEqual(labels);
  expect(worstOf(troubles, entry.isPaused).label).toBe(worst);
});

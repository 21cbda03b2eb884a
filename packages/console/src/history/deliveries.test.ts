import type { DeliveryReport } from "@millrace/api";
import { expect, test } from "vitest";
import { rowsOf, rowToOpen, verbsFor } from "./deliveries.ts";
import { attempt, delivery } from "./history.fixtures.ts";

test.each<[Partial<DeliveryReport>, string[]]>([
  [{ state: "delivered" }, ["resend"]],
  [{ state: "stopped" }, ["resend"]],
  [{ state: "delivered", eventJson: undefined }, []],
  [{ state: "delivered", target: undefined }, []],
  [{ state: "waiting" }, ["cancel"]],
  [{ state: "retrying" }, ["retry", "cancel"]],
  [{ state: "retrying", isPaused: true }, ["cancel"]],
  [{ state: "inProgress" }, []],
  [{ state: "dead" }, []],
  [{ state: "scheduled", schedule: { due: "" } }, ["makeDue", "cancel"]],
  [{ state: "scheduled", schedule: { due: "", awaits: "approved" } }, ["timeOut", "cancel"]],
  [{ state: "undone" }, ["restart"]],
])("%j offers %j", (report, verbs) => {
  expect(verbsFor(delivery(report))).toEqual(verbs);
});

test.each<[Partial<DeliveryReport>[], number]>([
  [[{}, {}], 1],
  [[{}, { state: "retrying" }, {}], 1],
  [[{ state: "waiting" }, { state: "dead", deadLetter: { id: "1", state: "stored" } }, {}], 1],
  [[{ state: "dead", deadLetter: { id: "1", state: "replayed" } }, {}], 1],
])("of %j, row %i starts open", (reports, index) => {
  const rows = rowsOf(reports.map(delivery), 0);
  expect(rowToOpen(rows)).toBe(rows[index]);
  expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
});

test("an undo marks the rows of its own flow up to it, and none after a resend", () => {
  const undone = { attempts: [attempt(0, { call: "undo charge" })] };
  const rows = rowsOf([{ flow: "sequence/other" }, {}, undone, {}].map(delivery), 0);
  expect(rows.map(({ isUndone }) => isUndone)).toEqual([false, true, true, false]);
});

test("of many calls, one that failed keeps its lane", () => {
  const attempts = Array.from({ length: 20 }, (_, index) =>
    attempt(index, { call: `item ${index}`, outcome: index === 19 ? "failed" : "delivered" }),
  );
  const [row] = rowsOf([delivery({ attempts })], 0);
  expect(row?.lanes.shown.at(-1)?.call).toBe("item 19");
  expect(row?.lanes.omitted).toBe(8);
});

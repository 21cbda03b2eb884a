import type { DeliveryReport } from "@millrace/api";
import { expect, test } from "vitest";
import { rowsOf, rowToOpen, verbsFor } from "./deliveries.ts";
import { delivery } from "./history.fixtures.ts";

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

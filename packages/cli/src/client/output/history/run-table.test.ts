import { expect, test } from "vitest";
import { widthOf } from "../../../terminal/width.ts";
import { runTable } from "./run-table.ts";

const RUN = {
  run: "3f9a1c2e7b4d-17",
  state: "running",
  started: new Date().toISOString(),
  entry: { kind: "Sequence", namespace: "default", name: "orders" },
  eventJson: JSON.stringify({ id: "e".repeat(36), type: "order.placed", subject: "order-42" }),
} as const;

test.for([
  [160, "EVENT TYPE SUBJECT", "e".repeat(36)],
  [100, "EVENT TYPE SUBJECT", "e…"],
  [80, "EVENT SUBJECT", "e…"],
  [64, "SUBJECT", "order-42"],
] as const)("%d columns hold %s", ([width, heads, cell]) => {
  const [head = "", row = ""] = runTable([RUN], false, width).split("\n");

  expect(head.replaceAll(/ +/g, " ")).toBe(`RUN AGE STATE ENTERED ${heads}`);
  expect(row).toContain(RUN.run);
  expect(row).toContain(cell);
  expect(widthOf(row)).toBeLessThanOrEqual(width);
});

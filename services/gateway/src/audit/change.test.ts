import { ApiError } from "@millrace/api";
import { expect, test } from "vitest";
import { Change } from "./change.ts";
import { type AuditRecord, entryWithin } from "./record.ts";
import type { Subject } from "./wording.ts";

async function recordsOf(
  verb: string,
  work: (change: Change) => void,
  error?: Error,
): Promise<AuditRecord[]> {
  const records: AuditRecord[] = [];
  const change = new Change("ann", verb, async (record) => void records.push(record));
  work(change);
  await change.end(error && { error });
  await change.end();
  return records;
}

test.each([
  ["a route that describes nothing", "backup", 0, undefined, [{ target: "*", count: 0 }]],
  ["an apply that changes nothing", "apply", 0, undefined, []],
  ["a mistake in the request", "replay", 0, new ApiError(404, "no such flow"), []],
  ["an outage", "erase", 0, new ApiError(503, "no NATS"), [{ interrupted: true }]],
  ["a refusal half way", "resend", 3, new ApiError(429, "full"), [{ count: 3, interrupted: true }]],
])("%s", async (_, verb, count, error, wanted) => {
  expect(await recordsOf(verb, (change) => change.add(count), error)).toMatchObject(wanted);
});

test("work that has had an effect is recorded, however it fails", async () => {
  const stalled = new ApiError(409, "no backup was made");
  const records = await recordsOf("backup", (change) => change.noteEffect(), stalled);
  expect(records).toMatchObject([{ count: 0, interrupted: true }]);
});

test.each<[Subject, Partial<AuditRecord>]>([
  [
    { namespace: "prod", where: [{ field: "data.email" }], causes: ["no ann"], data: "e30=" },
    { target: "prod/*", filter: "--where data.email=… --cause … --data …" },
  ],
  [
    { namespace: "A\nB", kind: "Sequence", name: "Not_A_Name", step: "\u001b[2J" },
    { target: "?/sequence/?", filter: "--step ?", namespaces: [] },
  ],
  [
    { ids: Array.from({ length: 1_000 }, () => "7") },
    { target: "*", filter: `--id ${"7,".repeat(19)}7 and 980 more` },
  ],
])("an entry holds only what is safe to keep: %#", async (subject, wanted) => {
  expect(await recordsOf("replay", (change) => change.describe(subject))).toMatchObject([wanted]);
});

test("a reader gets only its namespaces' part of an apply", async () => {
  const records = await recordsOf("apply", (change) => {
    change.addResource({ kind: "Broker", namespace: "prod", name: "shop" });
    for (let index = 0; index < 200; index++) {
      change.addResource({ kind: "Channel", namespace: "staging", name: `c${index}` });
    }
    change.addResource({ kind: "Broker", namespace: "late", name: "shop" });
  });
  const within = (namespace: string): unknown => records.map((r) => entryWithin(r, [namespace]));

  expect(records).toMatchObject([{ count: 202, target: expect.stringContaining("199 more") }]);
  expect(within("prod")).toMatchObject([{ target: "prod/broker/shop", count: 1 }]);
  expect(JSON.stringify(within("prod"))).not.toMatch(/staging|late/);
  expect(within("late")).toMatchObject([{ target: "late/*", count: 1 }]);
  expect(within("other")).toEqual([undefined]);
});

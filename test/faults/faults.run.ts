import { cp, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { COMMAND, type Defer, scratchFolder, test } from "../harness/index.ts";
import { faultRun } from "./run.ts";

const { FAULTS_SEED = "1", FAULTS = "20", FAULTS_EVENTS = "5000", FAULTS_FOLDER } = process.env;
const plan = { seed: Number(FAULTS_SEED), faults: Number(FAULTS), events: Number(FAULTS_EVENTS) };

const CLUSTER = 3;
/** Only here are delivered events removed in groups. */
const LONE = 1;
const SOUND = { lost: 0, misplaced: 0, mixed: 0, formerSteps: 0, crashes: [] };

async function run(defer: Defer, name: string, nodes: number, command?: string) {
  const folder = join(FAULTS_FOLDER ?? (await scratchFolder(defer)), name);
  await mkdir(folder, { recursive: true });
  const started = performance.now();
  const report = await faultRun(defer, { ...plan, nodes, folder, command });
  const seconds = Math.round((performance.now() - started) / 1000);
  process.stdout.write(`${name}: ${JSON.stringify({ ...plan, seconds, ...report })}\n`);
  return report;
}

test("no accepted event is lost, and each ends where it should", async ({ defer }) => {
  const report = await run(defer, "cluster", CLUSTER);

  expect(report).toMatchObject(SOUND);
  expect(report.delivered + report.dead).toBe(report.accepted);
});

test("nor on a lone server, which itself goes away", async ({ defer }) => {
  const report = await run(defer, "lone", LONE);

  expect(report).toMatchObject(SOUND);
  expect(report.delivered + report.dead).toBe(report.accepted);
  // A server before 2.12 has neither.
  expect(report.purges > 0).toBe(report.batches > 0);
});

test("the same run reports losses if the dispatcher acknowledges early", async ({ defer }) => {
  const command = await buildThatAcknowledgesEarly(defer);
  const report = await run(defer, "acknowledging-early", CLUSTER, command);

  expect(report.lostToFaults).toBeGreaterThan(0);
});

async function buildThatAcknowledgesEarly(defer: Defer) {
  const copy = await scratchFolder(defer);
  await cp(dirname(COMMAND), copy, { recursive: true });

  const handling = "this.#stretch.received(sequence);";
  let changed = 0;
  for (const file of (await readdir(copy)).filter((name) => name.endsWith(".js"))) {
    const code = await readFile(join(copy, file), "utf8");
    if (!code.includes(handling)) continue;
    const early = `void this.#receipts.settle([{ receipt, how: "delivered" }]); ${handling}`;
    await writeFile(join(copy, file), code.replace(handling, early));
    changed++;
  }
  expect(changed).toBe(1);
  return join(copy, "millrace.js");
}

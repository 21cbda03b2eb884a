import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Defer } from "../harness/index.ts";
import { startCluster } from "./cluster.ts";
import { waitUntilDrained } from "./drain.ts";
import { EventTracker } from "./event-tracker.ts";
import { startFleet } from "./fleet.ts";
import { Nemesis } from "./nemesis.ts";
import { operatorOf } from "./operator.ts";
import { folderOf, kindsOf, needsDisk, type Plan } from "./plan.ts";
import { Producers } from "./producers.ts";
import { reportOn } from "./report.ts";
import { schedule } from "./schedule.ts";
import { startSender } from "./sender.ts";
import { StorageFaults } from "./storage-faults.ts";
import { startSubscribers } from "./subscribers.ts";

/** Time for several rounds of trimming to meet a slow event that is older than the window. */
const SLOW_PAST_WINDOW_MS = 15_000;
const EXAMPLES = 3;

export type Report = Awaited<ReturnType<typeof faultRun>>;

/** Sends events through a flow and a Broker while things break, then counts them at the far ends. */
export async function faultRun(defer: Defer, plan: Plan) {
  const { name, seed, faults, events, nodes, dedupeWindowMs, command } = plan;
  const startedAtMs = performance.now();
  const folder = await folderOf(defer, plan);
  const possible = await kindsOf(plan);
  const cluster = await startCluster(defer, folder, nodes, possible.some(needsDisk));
  const kinds = possible.filter((kind) => cluster.hasBatches || kind !== "kill a node in a commit");

  const tracker = new EventTracker();
  // The last events are not slow, or the run would end in a long wait for them.
  const slowMs = () =>
    tracker.accepted.size < events * 0.75 ? dedupeWindowMs + SLOW_PAST_WINDOW_MS : 0;
  const subscribersUrl = await startSubscribers(defer, tracker, slowMs);
  const fleetOptions = { natsUrls: cluster.urls, folder, dedupeWindowMs, command };
  const { replicas, gateway, ...fleet } = await startFleet(defer, fleetOptions);
  const operator = operatorOf(gateway, subscribersUrl, command);
  await operator.apply();

  const sender = await startSender(defer, gateway, cluster.urls);
  const producers = new Producers(sender, tracker, dedupeWindowMs);
  defer(() => producers.stop());
  const storage = new StorageFaults(producers);
  const nemesis = new Nemesis({ cluster, storage, replicas, edit: operator.edit });

  // Each fault has its share of the events, and strikes when half of those are in.
  const share = events / faults;
  for (const [index, fault] of schedule(seed, faults, kinds).entries()) {
    const begin = await nemesis.prepare(fault);
    const from = Math.max(share * index, tracker.accepted.size - share / 4);
    producers.allow(from + share);
    await producers.accepted(from + share / 2);
    const entry = { time: new Date(), ...fault, target: begin() };
    const progress = `${tracker.accepted.size} accepted, ${tracker.underWay} under way`;
    appendFileSync(join(folder, "faults.log"), `${JSON.stringify(entry)} ${progress}\n`);
    if ((index + 1) % 25 === 0) process.stderr.write(`${name}: ${index + 1} faults, ${progress}\n`);
  }
  await producers.accepted(events);
  await nemesis.healed();
  await producers.finish();

  const unsettled = await waitUntilDrained(operator.describe, tracker);
  const { broken, counts } = reportOn(tracker, await operator.deadEvents(), dedupeWindowMs);
  const seconds = Math.round((performance.now() - startedAtMs) / 1000);
  const crashes = [fleet, ...cluster.nodes].flatMap((each) => each.crashes);
  const figures = { ...counts, ...cluster.seen, ...storage.landed, unsettled, crashes };
  process.stdout.write(`${name}: ${JSON.stringify({ seed, faults, seconds, ...figures })}\n`);

  const histories = Object.entries(broken).map(([how, numbers]) =>
    numbers.map((event) => JSON.stringify({ how, event, ...tracker.historyOf(event) })),
  );
  writeFileSync(join(folder, "broken.log"), histories.flat().join("\n"));
  const examples = histories.flatMap((lines) => lines.slice(0, EXAMPLES));
  return { ...figures, kinds, hasBatches: cluster.hasBatches, examples };
}

import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Defer } from "../harness/index.ts";
import { startCluster } from "./cluster.ts";
import { waitUntilDrained, waitUntilOrdersEnd } from "./drain.ts";
import { EventTracker } from "./event-tracker.ts";
import { startFleet } from "./fleet.ts";
import { MoveFaults } from "./move-faults.ts";
import { Nemesis } from "./nemesis.ts";
import { operatorOf } from "./operator.ts";
import { startOrders } from "./orders/orders.ts";
import { folderOf, kindsOf, needsDisk, type Plan } from "./plan.ts";
import { Producers } from "./producers.ts";
import { reportOn } from "./report.ts";
import { schedule } from "./schedule.ts";
import { startSender } from "./sender.ts";
import { StorageFaults } from "./storage-faults.ts";
import { startSubscribers } from "./subscribers.ts";

/** Time for several rounds of trimming to meet a slow event that is older than the window. */
const SLOW_PAST_WINDOW_MS = 15_000;
const EVENTS_PER_ORDER = 20;
/** These bring no orders, or the run would end in a wait for their timeouts. */
const LAST_EVENTS = 1_000;
const EXAMPLES = 3;

export type Report = Awaited<ReturnType<typeof faultRun>>;

/** Sends events through flows and a Broker while things break, then counts them at the far ends. */
export async function faultRun(defer: Defer, plan: Plan) {
  const { name, seed, faults, events, hasOrders, nodes, dedupeWindowMs, command } = plan;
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
  const orders = await startOrders(defer, gateway);
  await operator.apply(hasOrders ? orders.manifests : []);

  const sender = await startSender(defer, gateway, cluster.urls);
  const producers = new Producers(sender, tracker, dedupeWindowMs);
  defer(() => producers.stop());
  const storage = new StorageFaults(producers);
  const moves = new MoveFaults(cluster);
  const nemesis = new Nemesis({ cluster, storage, moves, replicas, edit: operator.edit });
  const finishOrders = orders.placeUpTo(
    () =>
      hasOrders ? Math.min(tracker.accepted.size, events - LAST_EVENTS) / EVENTS_PER_ORDER : 0,
    () => moves.isAiming,
  );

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
  await Promise.all([producers.finish(), finishOrders()]);

  const draining = [
    waitUntilDrained(operator.describe, tracker),
    ...(hasOrders ? [waitUntilOrdersEnd(operator.ordersUnderWay)] : []),
  ];
  const unsettled = (await Promise.all(draining)).flat();
  const letters = await operator.deadLetters();
  const dead = new Set([...letters.keys()].map(Number));
  const { broken, counts } = reportOn(tracker, dead, dedupeWindowMs);
  const ordered = orders.report(letters);
  const seconds = Math.round((performance.now() - startedAtMs) / 1000);
  const crashes = [fleet, ...cluster.nodes].flatMap((each) => each.crashes);
  const figures = {
    ...counts,
    ...(hasOrders && ordered.counts),
    ...cluster.seen,
    ...storage.landed,
    ...moves.landed,
    unsettled,
    crashes,
  };
  process.stdout.write(`${name}: ${JSON.stringify({ seed, faults, seconds, ...figures })}\n`);

  const histories = Object.entries(broken).map(([how, numbers]) =>
    numbers.map((event) => JSON.stringify({ how, event, ...tracker.historyOf(event) })),
  );
  histories.push(...ordered.histories);
  writeFileSync(join(folder, "broken.log"), histories.flat().join("\n"));
  const examples = histories.flatMap((lines) => lines.slice(0, EXAMPLES));
  return { ...figures, kinds, hasBatches: cluster.hasBatches, examples };
}

/** What it costs to hold many events in a step that waits, and how punctually they go on. */

import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@millrace/api";
import { broker, FLOW_NAME, type Flow, waitThenCall } from "../contenders/flows.ts";
import { type Mesh, relayThrough, startMesh } from "../contenders/millrace.ts";
import { awaitDrained } from "../contenders/relay.ts";
import type { Scope } from "../contenders/scope.ts";
import { cpuUs, peakMb } from "../contenders/usage.ts";
import { fullLoad } from "../load/loads.ts";
import { Subscriber } from "../load/subscriber.ts";
import { startTiming, type TimingSubscriber } from "../load/timing-subscriber.ts";
import {
  type Context,
  EVENT_BYTES,
  LOSS_TIMEOUT_MS,
  launchOf,
  WINDOW,
} from "../measure/comparison.ts";
import { inTurns, percentile, ratioOf, secondsOf, spreadOf } from "../measure/statistics.ts";
import { type Contender, takeTurn } from "../measure/turn.ts";
import { type Figure, type Findings, figureOf, type Target } from "../report/results.ts";
import { showProgress } from "../report/terminal.ts";

const BATCH_EVENTS = 1_000;
const DUE_EACH_SECOND = 500;
/** One event in this many comes due during the case. */
const DUE_ONE_IN = 100;
const IDLE_TURNS = 10;
const DRAIN_TIMEOUT_MS = 900_000;
const DAY_MS = 24 * 3_600_000;
const FLAGS = ["--max-backlog=4000000"];

/** Live events lack this attribute, so they pass through the very step that holds the others. */
const HELD = { name: "wait", when: "held" };

/** Fills a mesh, and resolves to a function that makes some events due and tells when each is. */
type Fill = (rig: Rig) => Promise<() => Promise<ReadonlyMap<string, number>>>;

interface Rig {
  readonly mesh: Mesh;
  readonly events: number;
  readonly timing: TimingSubscriber;
}

export function delays(context: Context): Promise<Findings> {
  const flow = (delay: string): Flow => waitThenCall({ ...HELD, delay });
  return holdMany(context, flow("3d"), async ({ mesh, events, timing }) => {
    // A delay's events are due in the order that they came, so the first are sent at the rate to test.
    const sentAtMs = new Map<string, number>();
    const startMs = Date.now();
    for (let number = 0; number < events / DUE_ONE_IN; number += 10) {
      await sleep(startMs + (number * 1_000) / DUE_EACH_SECOND - Date.now());
      for (let each = number; each < number + 10; each++) sentAtMs.set(String(each), Date.now());
      await send(mesh, number, number + 10, () => ({}));
    }
    await sleep(2_000);
    await send(mesh, sentAtMs.size, events, () => ({}));
    return async () => {
      const delayMs = Date.now() + 5_000 - startMs;
      await mesh.apply(flow(`${delayMs}ms`).manifests(timing.url));
      return new Map([...sentAtMs].map(([id, timeMs]) => [id, timeMs + delayMs]));
    };
  });
}

export function untils(context: Context): Promise<Findings> {
  const flow = waitThenCall({ ...HELD, until: "data.at" });
  return holdMany(context, flow, async ({ mesh, events, timing }) => {
    const at = (timeMs: number): object => ({ at: new Date(timeMs).toISOString() });
    const far = (): object => at(Date.now() + (1 + Math.random() * 300) * DAY_MS);
    // The first tenth tells how long the rest will take, and so when the events among it may be due.
    const tenth = Math.ceil(events / 10);
    const tenthSeconds = await secondsOf(async () => {
      await send(mesh, 0, tenth, far);
      await untilScheduled(mesh, tenth);
    });
    const { rounds, seconds } = context.settings;
    const measuringSeconds = seconds * (IDLE_TURNS + 4 * rounds + 8);
    const firstMs = Date.now() + (tenthSeconds * 12 + measuringSeconds) * 1_000;
    const due = new Map<string, number>();
    await send(mesh, tenth, events, (number) => {
      if (number % DUE_ONE_IN !== 0) return far();
      // They are due in another order than they are stored in.
      const timeMs =
        firstMs +
        Math.floor((Math.random() * 1_000 * (events - tenth)) / DUE_ONE_IN / DUE_EACH_SECOND);
      due.set(String(number), timeMs);
      return at(timeMs);
    });
    return async () => {
      await mesh.apply(flow.manifests(timing.url));
      if (Date.now() > firstMs) throw new Error("filling took too long for the events' times");
      return due;
    };
  });
}

async function holdMany(context: Context, flow: Flow, fill: Fill): Promise<Findings> {
  const { scope, settings } = context;
  const { backlog: events } = settings;
  const [full, empty] = [
    await contender(context, flow, "full"),
    await contender(context, flow, "empty"),
  ];
  const { mesh } = full;
  const timing = await startTiming(scope);
  const makeDue = await fill({ mesh, events, timing });
  await untilScheduled(mesh, events);
  const idle = await idleFigures(context, mesh);

  const rates = new Map([full, empty].map((each) => [each, [] as number[]]));
  for (let round = -1; round < settings.rounds; round++) {
    for (const each of inTurns([full, empty], round + 1)) {
      showProgress("live traffic");
      const turn = await takeTurn(each, ({ loadTarget }) => fullLoad(loadTarget, settings.seconds));
      // The first round only warms.
      if (round >= 0) rates.get(each)?.push(turn.rate);
    }
  }
  const live = ratioOf(rates.get(full) ?? [], rates.get(empty) ?? []);

  showProgress("waiting for events to come due");
  const due = await makeDue();
  const deadlineMs = Math.max(...due.values()) + LOSS_TIMEOUT_MS;
  while (![...due.keys()].every((id) => timing.arrivals.has(id))) {
    if (Date.now() > deadlineMs) throw new Error("some events that were due never came");
    await sleep(500);
  }
  const lateMs = [...due].map(([id, dueMs]) => (timing.arrivals.get(id) ?? 0) - dueMs);
  return {
    series: [],
    figures: [
      ...idle,
      figureOf("live traffic, as a ratio to a mesh with none scheduled", live, {
        is: "at least",
        bound: 0.8,
      }),
      figure("ms late, least", Math.min(...lateMs), { is: "at least", bound: 0 }),
      figure("ms late, p50", percentile(lateMs, 50)),
      figure("ms late, p99", percentile(lateMs, 99), { is: "under", bound: 1_000 }),
      figure("Millrace, peak MB in the whole case", peakMb(mesh.pids)),
      figure("NATS, peak MB in the whole case", peakMb(mesh.natsPids)),
    ],
    notes: [
      `${events} events are scheduled, and ${due.size} come due at ${DUE_EACH_SECOND} a second.`,
    ],
  };
}

export async function waitingRuns(context: Context): Promise<Findings> {
  const { scope, settings } = context;
  const runs = Math.ceil(settings.backlog / 10);
  const mesh = await meshFor(context, scope, "Millrace");
  const timing = await startTiming(scope);
  const waitFor = { broker: FLOW_NAME, type: "order", key: "data.order", timeout: "48h" };
  const flow = waitThenCall({ name: "wait", waitFor, result: "approval" });
  await mesh.apply(broker(0).manifests(timing.url));
  const relay = await relayThrough(scope, mesh, timing.url, { flow });

  const waitingSeconds = await secondsOf(async () => {
    await send(mesh, 0, runs, () => ({}));
    await untilScheduled(mesh, runs);
  });
  const idle = await idleFigures(context, mesh);
  const releasingSeconds = await secondsOf(async () => {
    await send(mesh, 0, runs, () => ({}), "brokers");
    await awaitDrained(relay, DRAIN_TIMEOUT_MS, 500);
    await untilScheduled(mesh, 0);
  });
  if (timing.arrivals.size !== runs) throw new Error(`only ${timing.arrivals.size} runs went on`);
  return {
    series: [],
    figures: [
      figure("runs that begin to wait, each second", runs / waitingSeconds),
      ...idle,
      figure("runs that are released, each second", runs / releasingSeconds),
      figure("NATS, peak MB", peakMb(mesh.natsPids)),
    ],
    notes: [`${runs} runs wait, each for a key of its own.`],
  };
}

function meshFor(context: Context, scope: Scope, name: string): Promise<Mesh> {
  const launch = launchOf(context, { dist: context.settings.dist, suffix: "" }, name);
  return startMesh(scope, launch, { sync: "always", flags: FLAGS });
}

async function contender(
  context: Context,
  flow: Flow,
  name: string,
): Promise<Contender & { readonly mesh: Mesh }> {
  const { scope } = context;
  const shape = { bytes: EVENT_BYTES, types: 1 };
  const subscriber = await Subscriber.start(shape);
  scope.onEnd(() => subscriber.close());
  const mesh = await meshFor(context, scope, name);
  const relay = await relayThrough(scope, mesh, subscriber.url, { flow });
  const { address } = relay;
  return {
    mesh,
    relay,
    loadTarget: { address, subscriber, shape, window: WINDOW, timeoutMs: LOSS_TIMEOUT_MS },
  };
}

/** Sends the events with the numbers from `from` up to `to`, which is left out. */
async function send(
  { url }: Mesh,
  from: number,
  to: number,
  dataOf: (number: number) => object,
  entry = "sequences",
): Promise<void> {
  const attributes = { specversion: "1.0", source: "/bench", type: "order", held: true };
  for (let first = from; first < to; first += BATCH_EVENTS) {
    showProgress(`sending event ${first}`);
    const batch = Array.from({ length: Math.min(BATCH_EVENTS, to - first) }, (_, index) => {
      const order = first + index;
      return {
        ...attributes,
        id: String(order),
        data: { order, note: "x".repeat(200), ...dataOf(order) },
      };
    });
    const answer = await fetch(`${url}/${entry}/default/${FLOW_NAME}`, {
      method: "POST",
      headers: { "content-type": "application/cloudevents-batch+json" },
      body: JSON.stringify(batch),
    });
    if (answer.status !== 202) throw new Error(`a batch was refused: ${await answer.text()}`);
  }
}

async function untilScheduled({ url }: Mesh, count: number): Promise<void> {
  const client = new Client({ server: url });
  const deadlineMs = performance.now() + DRAIN_TIMEOUT_MS;
  for (;;) {
    const { backlog, scheduled } = await client.summary({
      kind: "Sequence",
      namespace: "default",
      name: FLOW_NAME,
    });
    if (backlog === 0 && scheduled === count) return;
    if (performance.now() > deadlineMs) throw new Error(`${scheduled} of ${count} are scheduled`);
    showProgress(`${scheduled} are scheduled`);
    await sleep(500);
  }
}

async function idleFigures({ settings }: Context, mesh: Mesh): Promise<Figure[]> {
  showProgress("idling");
  await sleep(settings.warmup * 1_000);
  const before = [cpuUs(mesh.pids), cpuUs(mesh.natsPids)] as const;
  const seconds = await secondsOf(() => sleep(settings.seconds * IDLE_TURNS * 1_000));
  const percentOfCore = (usedUs: number): number => (usedUs / 1e6 / seconds) * 100;
  return [
    figure("idle: Millrace, % of a core", percentOfCore(cpuUs(mesh.pids) - before[0]), {
      is: "under",
      bound: 5,
    }),
    figure("idle: NATS, % of a core", percentOfCore(cpuUs(mesh.natsPids) - before[1])),
    figure("Millrace, peak MB until then", peakMb(mesh.pids), { is: "under", bound: 250 }),
  ];
}

function figure(name: string, value: number, target?: Target): Figure {
  return figureOf(name, spreadOf([value]), target);
}

import { broker, channel, sequence } from "../contenders/flows.ts";
import type { MillraceOptions } from "../contenders/millrace.ts";
import { slowDisk } from "../contenders/slow-disk.ts";
import { backlogLoad, fullLoad, intakeLoad, steadyLoad } from "../load/loads.ts";
import { type ContenderSpec, type Context, compare } from "../measure/comparison.ts";
import type { Load } from "../measure/turn.ts";
import type { Findings, Target } from "../report/results.ts";
import { withDataSizes } from "./data-folder.ts";
import { historyCost, keptRuns } from "./history.ts";
import { idleChannel, idleFlows } from "./idle.ts";
import { largeFanOut, largeOrdered } from "./large-events.ts";
import { manySequences, manyTriggers } from "./large-mesh.ts";
import { delays, untils, waitingRuns } from "./scheduled.ts";
import { steps } from "./steps.ts";
import { templates, webhooks } from "./api-calls.ts";

export interface Case {
  readonly name: string;
  readonly about: string;
  /** Runs only when it is named. */
  readonly isLong?: boolean;
  readonly run: (context: Context) => Promise<Findings>;
}

export const CASES: readonly Case[] = [
  { name: "hop", about: "one hop, beside the two baselines", run: hop },
  { name: "sequence", about: "a three-step Sequence, beside one hop", run: threeSteps },
  { name: "broker", about: "a Broker with 200 Triggers, each event matching one", run: triggers },
  { name: "connections", about: "one hop from 256 connections, beside 64", run: connections },
  { name: "cluster", about: "one hop on three NATS nodes, beside one", run: cluster },
  { name: "steps", about: "parallel, forEach, undo and delay, beside plain steps", run: steps },
  { name: "latency", about: "one hop at a steady 200 events/s", run: latency },
  { name: "nats", about: "publishing on NATS, beside HTTP", run: publishOnNats },
  { name: "sizes", about: "events of 100 B, 1 KiB and 256 KiB, --sync 2m", run: sizes },
  { name: "retries", about: "a tenth of calls failing once, --sync 2m", run: retries },
  {
    name: "templates",
    about: "a templated request with a result, beside a plain step",
    run: templates,
  },
  { name: "webhooks", about: "signed webhooks, beside CloudEvents", run: webhooks },
  { name: "history", about: "one hop with history, and without", run: historyCost },
  { name: "replicas", about: "a subscriber that takes 200 ms, --sync 2m", run: replicas },
  { name: "slow-disk", about: "2 ms added to each fsync, --sync always", run: groupCommit },
  {
    name: "slow-shared",
    about: "that disk, with two Subscriptions, replicas or Triggers, and with three nodes",
    run: sharedSlowDisk,
  },
  { name: "large-drain", about: "20 Subscriptions draining 100 events of 1 MB", run: largeFanOut },
  {
    name: "large-held",
    about: "600 events of 1 MB behind a failing ordered key",
    run: largeOrdered,
  },
  { name: "idle", about: "1,000 idle Subscriptions of one Channel", run: idleChannel },
  { name: "idle-flows", about: "334 idle Sequences of three steps", run: idleFlows, isLong: true },
  {
    name: "many-triggers",
    about: "applying 2,000 Triggers, and a restart",
    run: manyTriggers,
    isLong: true,
  },
  {
    name: "many-flows",
    about: "applying 1,000 Sequences of three steps, and a restart",
    run: manySequences,
    isLong: true,
  },
  { name: "backlog", about: "a long drain, --sync always", run: backlog("always"), isLong: true },
  { name: "backlog-2m", about: "the same, --sync 2m", run: backlog("2m"), isLong: true },
  { name: "delay", about: "--backlog events held by a delay", run: delays, isLong: true },
  {
    name: "until",
    about: "--backlog events held until their own times",
    run: untils,
    isLong: true,
  },
  {
    name: "wait-for",
    about: "a tenth of --backlog runs in a waitFor",
    run: waitingRuns,
    isLong: true,
  },
  { name: "kept-runs", about: "lookups among --backlog runs", run: keptRuns, isLong: true },
  {
    name: "soak",
    about: "memory and the data folder under full load, --sync 2m",
    run: soak,
    isLong: true,
  },
];

const SYNCS = ["2m", "always"] as const;
const MEMORY: ContenderSpec = { name: "memory relay", relay: "memory" };
const PLAIN: ContenderSpec = { name: "plain relay", relay: "plain" };

/** One hop with lazy sync, unless `options` say otherwise. */
function millrace(name: string, options: Partial<MillraceOptions> = {}): ContenderSpec {
  return { name, relay: { sync: "2m", flow: channel(1), ...options } };
}

function oneHop(sync: MillraceOptions["sync"]): ContenderSpec {
  return millrace(`Millrace --sync ${sync}`, { sync });
}

function atLeast(bound: number, aim?: number): Target {
  return { is: "at least", bound, aim };
}

function hop(context: Context): Promise<Findings> {
  const [lazy, always] = [oneHop("2m"), { ...oneHop("always"), overRelease: atLeast(1.3) }];
  return compare(context, {
    contenders: [MEMORY, lazy, always, PLAIN],
    figureSpecs: [
      { of: lazy, to: MEMORY, target: atLeast(0.4, 0.55) },
      { of: always, to: MEMORY, target: atLeast(0.35, 0.5) },
      { of: PLAIN, to: MEMORY },
      { of: lazy, to: PLAIN },
      { of: always, to: PLAIN },
    ],
  });
}

/** How a contender differs from one hop. `overRelease` holds for the default, `--sync always`. */
type Variant = Partial<MillraceOptions> &
  Pick<ContenderSpec, "types" | "overRelease"> & { readonly target?: Target };

function besideOneHop(
  context: Context,
  name: string,
  { target, overRelease, types, ...options }: Variant,
): Promise<Findings> {
  const figureSpecs = SYNCS.map((sync) => ({
    of: {
      ...millrace(`${name}, ${sync}`, { sync, ...options }),
      types,
      overRelease: sync === "always" ? overRelease : undefined,
    },
    to: { ...millrace(`one hop, ${sync}`, { sync }), isRepeat: true },
    target,
  }));
  return compare(context, {
    contenders: figureSpecs.flatMap(({ of, to }) => [to, of]),
    figureSpecs,
  });
}

function threeSteps(context: Context): Promise<Findings> {
  return besideOneHop(context, "Sequence", {
    flow: sequence(3),
    target: atLeast(0.3),
    overRelease: atLeast(1.3),
  });
}

function triggers(context: Context): Promise<Findings> {
  return besideOneHop(context, "Broker", {
    flow: broker(200),
    types: 200,
    target: atLeast(0.4, 0.6),
  });
}

function cluster(context: Context): Promise<Findings> {
  return besideOneHop(context, "three nodes", { isClustered: true });
}

function connections(context: Context): Promise<Findings> {
  const usual = { ...oneHop("always"), name: "64 connections", isRepeat: true };
  const many = { ...oneHop("always"), name: "256 connections", connections: 256 };
  const memory = { ...MEMORY, name: "memory relay, 256 connections", connections: 256 };
  return compare(context, {
    contenders: [usual, many, memory],
    figureSpecs: [
      { of: many, to: usual },
      { of: many, to: memory },
    ],
  });
}

function publishOnNats(context: Context): Promise<Findings> {
  return besideOneHop(context, "from NATS", { publishOnNats: true });
}

function latency(context: Context): Promise<Findings> {
  // Twice as long as other turns, since p99 rests on the slowest two events of each second.
  const load: Load = ({ loadTarget }) => steadyLoad(loadTarget, 200, context.settings.seconds * 2);
  const plain = { ...PLAIN, load };
  const lazy = { ...oneHop("2m"), load };
  const always = { ...oneHop("always"), load };
  return compare(context, {
    contenders: [plain, lazy, always],
    figureSpecs: [lazy, always].flatMap((of) => [
      { of, to: plain, measure: "p50Ms", target: { is: "at most", bound: 1.25 } },
      { of, to: plain, measure: "p99Ms", target: { is: "at most", bound: 1 } },
    ]),
  });
}

function sizes(context: Context): Promise<Findings> {
  const figureSpecs = [
    { label: "100 B", bytes: 100 },
    { label: "1 KiB", bytes: 1024, isRepeat: true },
    { label: "256 KiB", bytes: 256 * 1024, window: 128 },
  ].map(({ label, ...size }) => ({
    of: { ...millrace(`Millrace, ${label}`), ...size },
    to: { ...MEMORY, name: `memory relay, ${label}`, ...size },
  }));
  return compare(context, {
    contenders: figureSpecs.flatMap(({ of, to }) => [to, of]),
    figureSpecs,
  });
}

function retries(context: Context): Promise<Findings> {
  // The backoff is short, or waiting for the last retry would be a large part of the turn.
  const flow = channel(1, { retry: 3, backoffDelay: "20ms" });
  const healthy = { ...millrace("none fail", { flow }), isRepeat: true };
  const failing = { ...millrace("a tenth fail", { flow }), subscriber: { failEvery: 10 } };
  return compare(context, {
    contenders: [healthy, failing],
    figureSpecs: [{ of: failing, to: healthy }],
  });
}

function replicas(context: Context): Promise<Findings> {
  const slow = (name: string, count: number): ContenderSpec => ({
    ...millrace(name, { replicas: count }),
    subscriber: { delayMs: 200 },
    // The window grows with the replicas, so that emptying it takes the same share of each turn.
    window: 512 * count,
  });
  const [one, two, four] = [slow("1 replica", 1), slow("2 replicas", 2), slow("4 replicas", 4)];
  return compare(context, {
    contenders: [one, two, four],
    figureSpecs: [
      { of: two, to: one },
      { of: four, to: one, target: atLeast(3.5) },
    ],
  });
}

/** Makes contenders whose NATS takes 2 ms longer for each fsync. */
async function slowDiskContenders({
  scope,
}: Context): Promise<{ onSlowDisk: typeof millrace; notes: string[] }> {
  const { binary, addedMs } = await slowDisk(scope, 2);
  return {
    onSlowDisk: (name, options) => ({
      ...millrace(name, { sync: "always", natsBinary: binary, ...options }),
      // At these rates, the usual window would take longer to empty than the turn lasts.
      window: 256,
    }),
    notes: [`A synced write was measured to take ${addedMs.toFixed(2)} ms longer.`],
  };
}

async function groupCommit(context: Context): Promise<Findings> {
  const flag = "--no-group-commit";
  const { onSlowDisk, notes } = await slowDiskContenders(context);

  const intakeOf = (spec: ContenderSpec): ContenderSpec => ({
    ...spec,
    name: `${spec.name}, intake alone`,
    async load({ relay, loadTarget }) {
      await relay.setPaused?.(true);
      return intakeLoad(loadTarget, 1_500, async () => relay.setPaused?.(false));
    },
  });

  const [grouped, single] = [onSlowDisk("group commit"), onSlowDisk(flag, { flags: [flag] })];
  const figureSpecs = [
    { of: grouped, to: single, target: atLeast(5) },
    { of: intakeOf(grouped), to: intakeOf(single) },
  ];
  return compare(context, {
    contenders: figureSpecs.flatMap(({ of, to }) => [of, to]),
    figureSpecs,
    notes,
  });
}

async function sharedSlowDisk(context: Context): Promise<Findings> {
  const { onSlowDisk, notes } = await slowDiskContenders(context);
  const one = onSlowDisk("1 replica");
  const concurrent = { replicas: 2, flow: channel(1, { concurrency: 64 }) };
  const figureSpecs = [
    { of: onSlowDisk("2 Subscriptions", { flow: channel(2) }), target: atLeast(0.6) },
    { of: onSlowDisk("2 replicas", { replicas: 2 }), target: atLeast(0.7) },
    { of: onSlowDisk("2 replicas, concurrency: 64", concurrent) },
    { of: { ...onSlowDisk("Broker, 2 Triggers", { flow: broker(2) }), types: 2 } },
    { of: onSlowDisk("three NATS nodes", { isClustered: true }) },
  ].map((figureSpec) => ({ ...figureSpec, to: one }));
  return compare(context, {
    contenders: [one, ...figureSpecs.map(({ of }) => of)],
    figureSpecs,
    notes: [...notes, "With 2 Subscriptions, an event counts once, when both have delivered it."],
  });
}

function backlog(sync: MillraceOptions["sync"]): Case["run"] {
  return (context) => drainBacklogs(context, sync);
}

function drainBacklogs(context: Context, sync: MillraceOptions["sync"]): Promise<Findings> {
  const largest = context.settings.backlog;
  const of = (count: number): ContenderSpec => ({
    ...millrace(`backlog of ${count}`, { sync, flags: [`--max-backlog=${largest * 2}`] }),
    async load({ relay, loadTarget }) {
      await relay.setPaused?.(true);
      return backlogLoad(loadTarget, count, async () => relay.setPaused?.(false));
    },
  });
  const [small, large] = [of(Math.ceil(largest / 10)), of(largest)];
  return compare(context, {
    contenders: [small, large],
    figureSpecs: [{ of: large, to: small, target: atLeast(0.8) }],
    notes: ["The rate is that of draining. CPU time includes filling."],
  });
}

function soak(context: Context): Promise<Findings> {
  const { soakSeconds } = context.settings;
  const spec: ContenderSpec = {
    ...millrace(`up, for ${soakSeconds} s`),
    load({ relay: { dataFolder }, loadTarget }) {
      if (dataFolder === undefined) throw new Error("the relay has no data folder");
      return withDataSizes(dataFolder, () => fullLoad(loadTarget, soakSeconds));
    },
  };
  return compare(context, {
    contenders: [spec],
    figureSpecs: [
      { of: spec },
      { of: spec, measure: "relayPeakMb", target: { is: "under", bound: 250 } },
      { of: spec, measure: "dataPeakMb" },
      { of: spec, measure: "dataGrowth", target: { is: "at most", bound: 1.25 } },
    ],
    rounds: 1,
    notes: ["Finished events are kept for about 150 s, so growth needs a soak of 300 s or more."],
  });
}

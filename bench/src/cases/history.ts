/** What history costs a delivery, and how quickly a large one can be searched. */

import { join } from "node:path";
import { startNatsServer } from "@millrace/cli/nats-server";
import { channel, FLOW_NAME } from "../contenders/flows.ts";
import { type Mesh, relayThrough, startMesh } from "../contenders/millrace.ts";
import { natsBinary } from "../contenders/nats.ts";
import { runNode } from "../contenders/node.ts";
import { awaitDrained } from "../contenders/relay.ts";
import { Scope } from "../contenders/scope.ts";
import { peakMb } from "../contenders/usage.ts";
import { startAccepting } from "../load/accepting-subscriber.ts";
import { type ContenderSpec, type Context, compare, launchOf } from "../measure/comparison.ts";
import { secondsOf, spreadOf } from "../measure/statistics.ts";
import { type Figure, type Findings, figureOf } from "../report/results.ts";
import { showProgress } from "../report/terminal.ts";
import { buildsOf } from "../settings.ts";
import { bytesIn } from "./data-folder.ts";
import { thisBuildAlone } from "./each-build.ts";

const BATCH_EVENTS = 1_000;
const DRAIN_TIMEOUT_MS = 600_000;
/** High enough that every run stays. */
const ROOMY = ["--history-bytes=16GiB", "--max-backlog=4000000"];

export function historyCost(context: Context): Promise<Findings> {
  const pairs = (["2m", "always"] as const).map((sync) => {
    const contender = (name: string, flags: string[]): ContenderSpec => ({
      name: `${name}, --sync ${sync}`,
      relay: { sync, flags, flow: channel(1) },
    });
    return { of: contender("history on", []), to: contender("history off", ["--history=0"]) };
  });
  return compare(thisBuildAlone(context), {
    contenders: pairs.flatMap(({ of, to }) => [of, to]),
    figureSpecs: pairs.map((pair) => ({ ...pair, target: { is: "at least", bound: 0.85 } })),
  });
}

export async function keptRuns(context: Context): Promise<Findings> {
  const { scope, settings } = context;
  const [build] = buildsOf(settings);
  if (build === undefined) throw new Error("there is no build to measure");
  const folder = scope.folder();

  const figures = await Scope.run(async (own) => {
    const launch = launchOf(context, build, "Millrace");
    const mesh = await startMesh(own, launch, { sync: "2m", flags: ROOMY, folder });
    await fill(own, mesh, settings.backlog);
    return [
      ...(await timeLookups(mesh, settings.backlog, settings.rounds)),
      figure("Millrace, peak MB", [peakMb(mesh.pids)], 250),
      figure("NATS, peak MB", [peakMb(mesh.natsPids)]),
      figure("data folder, MB", [bytesIn(mesh.dataFolder) / 1e6]),
    ];
  });

  showProgress("starting NATS again");
  const options = { binary: await natsBinary(), host: "127.0.0.1", port: 0, syncMs: 120_000 };
  const startSeconds = await secondsOf(async () => {
    const server = await startNatsServer({ ...options, dataDir: join(folder, "data") });
    scope.onEnd(() => server.stop());
  });
  return {
    series: [],
    figures: [...figures, figure("seconds for NATS to start again", [startSeconds])],
    notes: [
      `${settings.backlog} runs of one hop. Times are those of the command, beyond starting Node.`,
    ],
  };
}

function figure(name: string, values: number[], bound?: number): Figure {
  return figureOf(name, spreadOf(values), bound ? { is: "under", bound } : undefined);
}

function eventOf(number: number): object {
  const data = { order: number, customer: `customer ${number % 1_000}`, note: "x".repeat(200) };
  const attributes = { specversion: "1.0", source: "/bench", type: "order" };
  return { ...attributes, id: `id-${number}`, subject: `subject-${number}`, data };
}

async function fill(scope: Scope, mesh: Mesh, runs: number): Promise<void> {
  const flow = channel(1);
  const history = { index: ["data.order"] };
  const manifests = (uri: string): object[] =>
    flow.manifests(uri).map((each, index) => (index === 0 ? { ...each, spec: { history } } : each));
  const relay = await relayThrough(scope, mesh, await startAccepting(scope), {
    flow: { ...flow, manifests },
  });

  for (let first = 1; first <= runs; first += BATCH_EVENTS) {
    showProgress(`sending event ${first}`);
    const length = Math.min(BATCH_EVENTS, runs - first + 1);
    const answer = await fetch(relay.address, {
      method: "POST",
      headers: { "content-type": "application/cloudevents-batch+json" },
      body: JSON.stringify(Array.from({ length }, (_, index) => eventOf(first + index))),
    });
    if (answer.status !== 202) throw new Error(`a batch was refused: ${await answer.text()}`);
  }
  showProgress("delivering");
  await awaitDrained(relay, DRAIN_TIMEOUT_MS, 500);
}

/** Each lookup is for one of the oldest runs, which is the slowest, and for another in each round. */
async function timeLookups(mesh: Mesh, runs: number, rounds: number): Promise<Figure[]> {
  const history = async (...args: string[]): Promise<unknown> =>
    JSON.parse(await mesh.command("history", ...args, "--output=json"));
  const expectRuns = async (count: number, ...args: string[]): Promise<{ run: string }[]> => {
    const found = (await history(...args)) as { run: string }[];
    if (found.length !== count)
      throw new Error(`history ${args.join(" ")} found ${found.length} runs`);
    return found;
  };

  const seconds = new Map<string, number[]>();
  async function time(name: string, work: () => Promise<unknown>): Promise<void> {
    showProgress(name);
    const nodeSeconds = await secondsOf(() => runNode(["-e", ""]));
    seconds.set(name, [...(seconds.get(name) ?? []), (await secondsOf(work)) - nodeSeconds]);
  }

  for (let round = 0; round < rounds; round++) {
    const number = 1 + Math.floor((round * runs) / 100);
    let run = "";
    await time(
      "by id",
      async () => (run = (await expectRuns(1, `--where=id=id-${number}`))[0]?.run ?? ""),
    );
    await time("by subject", () => expectRuns(1, `--where=subject=subject-${number}`));
    await time("by an indexed field", () => expectRuns(1, `--where=data.order=${number}`));
    await time("by run", () => history(`--run=${run}`));
    await time("the newest page", () => expectRuns(20, `channel/${FLOW_NAME}`, "--limit=20"));
  }
  const figures = [...seconds].map(([name, values]) => figure(`seconds, ${name}`, values, 1));
  const reading = await secondsOf(() => expectRuns(0, "--where=data.customer=nobody"));
  return [...figures, figure("seconds, by a field with no index", [reading])];
}

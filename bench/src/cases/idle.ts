import { setTimeout as sleep } from "node:timers/promises";
import { channel, NEVER_CALLED, sequences } from "../contenders/flows.ts";
import type { Mesh } from "../contenders/millrace.ts";
import { runNode } from "../contenders/node.ts";
import { cpuUs, peakMb } from "../contenders/usage.ts";
import type { Context } from "../measure/comparison.ts";
import { secondsOf, spreadOf } from "../measure/statistics.ts";
import { type Figure, type Findings, figureOf } from "../report/results.ts";
import { showProgress } from "../report/terminal.ts";
import { forEachBuild } from "./each-build.ts";

const SUBSCRIPTIONS = 1000;
/** By default that makes 30 s, in which every actor takes one of its regular turns. */
const IDLE_TURNS = 10;

export function idleChannel(context: Context): Promise<Findings> {
  return idle(context, channel(SUBSCRIPTIONS).manifests(NEVER_CALLED));
}

/** As many Subscriptions as {@link idleChannel}, but each with its own stream and channel actor. */
export function idleFlows(context: Context): Promise<Findings> {
  return idle(context, sequences(Math.ceil(SUBSCRIPTIONS / 3)).manifests(NEVER_CALLED));
}

async function idle(context: Context, manifests: readonly object[]): Promise<Findings> {
  const figures = await forEachBuild(context, (mesh) => measure(context, mesh, manifests));
  const notes = [`CPU time is that of ${context.settings.seconds * IDLE_TURNS} s of idling.`];
  return { series: [], figures, notes };
}

async function measure(
  { settings }: Context,
  mesh: Mesh,
  manifests: readonly object[],
): Promise<Figure[]> {
  showProgress("applying");
  const readySeconds = await secondsOf(() => mesh.apply(manifests));

  showProgress("idling");
  await sleep(settings.warmup * 1000);
  const before = { millrace: cpuUs(mesh.pids), nats: cpuUs(mesh.natsPids) };
  const idleSeconds = await secondsOf(() => sleep(settings.seconds * IDLE_TURNS * 1000));
  const percentOfCore = (usedUs: number): number => (usedUs / 1e6 / idleSeconds) * 100;
  const millraceCpu = percentOfCore(cpuUs(mesh.pids) - before.millrace);
  const natsCpu = percentOfCore(cpuUs(mesh.natsPids) - before.nats);

  showProgress("timing `millrace get`");
  const extraSeconds: number[] = [];
  for (let round = 0; round < settings.rounds; round++) {
    const nodeSeconds = await secondsOf(() => runNode(["-e", ""]));
    extraSeconds.push((await secondsOf(() => mesh.command("get"))) - nodeSeconds);
  }

  const figure = (name: string, values: number[], bound?: number): Figure =>
    figureOf(name, spreadOf(values), bound ? { is: "under", bound } : undefined);
  return [
    figure("seconds from apply to all Ready", [readySeconds], 30),
    figure("Millrace, % of a core", [millraceCpu], 5),
    figure("Millrace, peak MB", [peakMb(mesh.pids)], 250),
    figure("NATS, % of a core", [natsCpu]),
    figure("NATS, peak MB", [peakMb(mesh.natsPids)]),
    figure("seconds of `millrace get` beyond starting Node", extraSeconds, 0.3),
  ];
}

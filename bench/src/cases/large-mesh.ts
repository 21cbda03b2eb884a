/** How long a large mesh takes to become Ready, and to take events again after a restart. */

import { setTimeout as sleep } from "node:timers/promises";
import { broker, FLOW_NAME, type Flow, NEVER_CALLED, sequences } from "../contenders/flows.ts";
import { type Launch, startMesh } from "../contenders/millrace.ts";
import { Scope } from "../contenders/scope.ts";
import { cpuUs, peakMb } from "../contenders/usage.ts";
import { type Context, launchOf } from "../measure/comparison.ts";
import { ratioOf, secondsOf, spreadOf } from "../measure/statistics.ts";
import { type Figure, type Findings, figureOf, type Target } from "../report/results.ts";
import { showProgress } from "../report/terminal.ts";
import { buildsOf } from "../settings.ts";

interface Timing {
  readonly readySeconds: number;
  readonly millraceCpuSeconds: number;
  readonly natsCpuSeconds: number;
  readonly millracePeakMb: number;
}

interface Round extends Timing {
  readonly tenthSeconds: number;
  readonly restartSeconds: number;
}

const RESTART_TIMEOUT_MS = 60_000;
const POLL_MS = 50;
const EVENT = {
  "ce-specversion": "1.0",
  "ce-id": "1",
  "ce-source": "/bench",
  "ce-type": "dev.millrace.bench.restart",
};

export function manyTriggers(context: Context): Promise<Findings> {
  return largeMesh(context, broker, 2_000);
}

export function manySequences(context: Context): Promise<Findings> {
  return largeMesh(context, sequences, 1_000);
}

async function largeMesh(
  context: Context,
  flowOf: (size: number) => Flow,
  size: number,
): Promise<Findings> {
  const { settings } = context;
  const figures: Figure[] = [];
  for (const build of buildsOf(settings)) {
    const launch = launchOf(context, build, `Millrace${build.suffix}`);
    const rounds: Round[] = [];
    while (rounds.length < settings.rounds) {
      showProgress(`round ${rounds.length + 1} of ${settings.rounds}`);
      rounds.push(await measureRound(launch, flowOf(size), flowOf(size / 10)));
    }
    figures.push(...figuresOf(rounds).map((each) => ({ ...each, name: each.name + build.suffix })));
  }
  return { series: [], figures, notes: ["Each round applies the manifests to an empty mesh."] };
}

function measureRound(launch: Launch, flow: Flow, tenth: Flow): Promise<Round> {
  return Scope.run(async (scope) => {
    const { readySeconds: tenthSeconds } = await timeApply(launch, tenth, scope.folder());
    const folder = scope.folder();
    const timing = await timeApply(launch, flow, folder);
    return { ...timing, tenthSeconds, restartSeconds: await timeRestart(launch, flow, folder) };
  });
}

function timeApply(launch: Launch, flow: Flow, folder: string): Promise<Timing> {
  return Scope.run(async (scope) => {
    const mesh = await startMesh(scope, launch, { sync: "always", folder });
    const before = { millrace: cpuUs(mesh.pids), nats: cpuUs(mesh.natsPids) };
    const readySeconds = await secondsOf(() => mesh.apply(flow.manifests(NEVER_CALLED)));
    return {
      readySeconds,
      millraceCpuSeconds: (cpuUs(mesh.pids) - before.millrace) / 1e6,
      natsCpuSeconds: (cpuUs(mesh.natsPids) - before.nats) / 1e6,
      millracePeakMb: peakMb(mesh.pids),
    };
  });
}

/** From the start of `up`, with its own NATS, to the first event that is answered 202. */
function timeRestart(launch: Launch, { entry }: Flow, folder: string): Promise<number> {
  return Scope.run((scope) =>
    secondsOf(async () => {
      // The one event would otherwise log a warning about its subscriber.
      const flags = ["--log-level=error"];
      const { url } = await startMesh(scope, launch, { sync: "always", folder, flags });
      const signal = AbortSignal.timeout(RESTART_TIMEOUT_MS);
      const request = { method: "POST", headers: EVENT, signal };
      while (!(await fetch(`${url}/${entry}/default/${FLOW_NAME}`, request)).ok)
        await sleep(POLL_MS);
    }),
  );
}

function figuresOf(rounds: readonly Round[]): Figure[] {
  const valuesOf = (measure: keyof Round): number[] => rounds.map((round) => round[measure]);
  const atMost = (bound: number): Target => ({ is: "at most", bound });
  const figure = (name: string, measure: keyof Round, target?: Target): Figure =>
    figureOf(name, spreadOf(valuesOf(measure)), target);
  const growth = ratioOf(valuesOf("readySeconds"), valuesOf("tenthSeconds"));
  return [
    figure("seconds from apply to all Ready", "readySeconds", atMost(20)),
    figureOf("as a ratio to a tenth of the mesh", growth, atMost(12)),
    figure("Millrace's CPU seconds meanwhile", "millraceCpuSeconds"),
    figure("NATS's CPU seconds meanwhile", "natsCpuSeconds"),
    figure("Millrace, peak MB", "millracePeakMb"),
    figure("seconds from a restart to the first event", "restartSeconds", atMost(10)),
  ];
}

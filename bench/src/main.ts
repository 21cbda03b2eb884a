import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { CASES, type Case } from "./cases/cases.ts";
import { commandIn } from "./contenders/millrace.ts";
import { Scope } from "./contenders/scope.ts";
import { CONNECTIONS } from "./load/sender.ts";
import { EVENT_BYTES, WINDOW } from "./measure/comparison.ts";
import { describeMachine } from "./report/machine.ts";
import { type CaseResult, type Results, Unavailable } from "./report/results.ts";
import { caseLines, machineLines, showProgress } from "./report/terminal.ts";
import { buildsOf, type Settings } from "./settings.ts";

const METHOD = [
  `${CONNECTIONS} connections send binary events of ${EVENT_BYTES} bytes over loopback, unless a contender's name says otherwise.`,
  `At most ${WINDOW} events have been sent and not yet arrived; sizes, replicas and slow-disk set their own bound.`,
  "A rate is distinct events at the subscriber, over the time from the first send to the last arrival.",
  "Latency runs from the time at which an event was due to be sent until it arrives.",
  "Contenders are warmed at full load, stay up between rounds, and take turns in a rotating order.",
  "A ratio is taken within each round. Its median, least and most are reported.",
  "A case fails if an event is refused or missing, or if a delivery is unfinished or dead after a turn.",
];
const READING = [
  "CPU time is shown for the relay (Millrace or a baseline), for NATS, and for the load: the sender",
  "and the subscriber. A ratio holds or misses the least that the project wants of it on two cores,",
  "and an aim is what it hopes for. Only a lost event or a stream that does not drain fails the run.",
  "Streams are kept under TMPDIR, so set that to measure another disk. slow-disk needs strace.",
];
const ROUNDS_TO_JUDGE = 3;

function positive(text: string): number {
  const value = Number(text);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError("It must be a number above 0.");
}

function whole(text: string): number {
  if (Number.isInteger(positive(text))) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

const caseList = CASES.map(
  ({ name, about, isLong }) => `  ${name.padEnd(15)}${about}${isLong ? " (only if named)" : ""}`,
);
const program: Command = new Command("npm run bench --")
  .argument("[case...]", "the cases to run; by default all but the long, in about 20 minutes")
  .option("--rounds <count>", "turns for each contender", whole, ROUNDS_TO_JUDGE)
  .option("--seconds <seconds>", "how long a turn sends", positive, 3)
  .option("--warmup <seconds>", "how long each of up to three warm-ups sends", positive, 3)
  .addOption(new Option("--dist <folder>", "the build").env("MILLRACE_DIST").default("dist"))
  .option("--against <folder>", "another build, which takes the same turns")
  .addOption(
    new Option("--release", "--against the last release, built from git").conflicts("against"),
  )
  .option("--builds-only", "leave out the baselines, and what another case measures too")
  .option("--profile <folder>", "write a CPU profile of each Millrace process")
  .option("--backlog <events>", "the larger backlog; the other is a tenth", whole, 1_000_000)
  .option("--soak-seconds <seconds>", "how long the soak lasts", positive, 600)
  .option("--out <file>", "where the JSON goes", "bench/results/latest.json")
  .addHelpText("after", ["", "Cases:", ...caseList, "", ...READING].join("\n"))
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();
const { out, ...given } = program.opts<Settings & { out: string }>();
const settings: Settings = given.release ? { ...given, against: releasedBuild() } : given;

function releasedBuild(): string {
  const folder = execFileSync(process.execPath, ["scripts/build-release.mjs"], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  return join(folder.trim(), "dist");
}

function caseNamed(name: string): Case {
  return (
    CASES.find((each) => each.name === name) ??
    program.error([`error: there is no case "${name}". There are:`, ...caseList].join("\n"))
  );
}

async function runCase({ name, about, run }: Case): Promise<CaseResult> {
  try {
    const findings = await Scope.run((scope) => run({ caseName: name, settings, scope }));
    return { name, about, kind: "measured", ...findings };
  } catch (error) {
    const kind = error instanceof Unavailable ? "skipped" : "failed";
    return { name, about, kind, reason: (error as Error).message };
  }
}

function print(...lines: string[]): void {
  showProgress("");
  console.log(lines.join("\n"));
}

const named = program.args.map(caseNamed);
const chosen = named.length > 0 ? named : CASES.filter(({ isLong }) => !isLong);
if (process.platform !== "linux") program.error("error: CPU time is read from Linux's /proc");
for (const { dist } of buildsOf(settings)) {
  if (!existsSync(commandIn(dist))) program.error(`error: there is no build in ${dist}`);
}
try {
  mkdirSync(dirname(out), { recursive: true });
  appendFileSync(out, "");
} catch (error) {
  program.error(`error: cannot write --out: ${(error as Error).message}`);
}

let interruption: Promise<never> | undefined;
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => {
    interruption ??= Scope.closeAll().then(() => process.exit(1));
  });
}

const startedAt = new Date().toISOString();
const machine = await describeMachine(settings.dist);
print(...machineLines(machine));
if (settings.rounds < ROUNDS_TO_JUDGE) print("Fewer than three rounds give only a hint.");
if (settings.profile)
  print("Profiling slows Millrace, adds to its memory, and spares the baselines.");

const cases: CaseResult[] = [];
for (const each of chosen) {
  print("", `${each.name}: ${each.about}`);
  const result = await runCase(each);
  await interruption;
  print(...caseLines(result));
  cases.push(result);
  // After each case, so that a run that is cut short keeps what it has.
  const results: Results = { startedAt, machine, method: METHOD, settings, cases };
  writeFileSync(out, `${JSON.stringify(results, null, 2)}\n`);
}
print("", `Wrote ${out}`);
// A target that is missed is a finding. Only a case that failed fails the run.
process.exitCode = cases.some(({ kind }) => kind === "failed") ? 1 : 0;

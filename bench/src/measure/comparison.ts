import { startMemoryRelay, startPlainRelay } from "../contenders/baselines.ts";
import { type Launch, type MillraceOptions, startMillrace } from "../contenders/millrace.ts";
import type { Scope } from "../contenders/scope.ts";
import type { EventShape } from "../load/event.ts";
import { fullLoad } from "../load/loads.ts";
import { Subscriber, type SubscriberBehaviour } from "../load/subscriber.ts";
import {
  column,
  type Figure,
  type Findings,
  figureOf,
  type Series,
  type Target,
  type Turn,
} from "../report/results.ts";
import { showProgress } from "../report/terminal.ts";
import { type Build, buildsOf, OTHER_BUILD, type Settings } from "../settings.ts";
import { inTurns, ratioOf, spreadOf } from "./statistics.ts";
import { type Contender, type Load, takeTurn } from "./turn.ts";

export const EVENT_BYTES = 1024;
export const WINDOW = 1024;
/** Longer than two ack waits, so an event that JetStream brings again is not taken for lost. */
export const LOSS_TIMEOUT_MS = 25_000;
const WARM_UP = { events: 12_000, passes: 3 };

export interface Context {
  readonly caseName: string;
  readonly settings: Settings;
  readonly scope: Scope;
}

/** Describes one contender: a baseline relay or a Millrace setup, and the load to put on it. */
export interface ContenderSpec {
  readonly name: string;
  readonly relay: "memory" | "plain" | MillraceOptions;
  /** Another case measures the same contender, so `--builds-only` leaves it out here. */
  readonly isRepeat?: boolean;
  readonly bytes?: number;
  readonly types?: number;
  readonly form?: EventShape["form"];
  readonly window?: number;
  readonly connections?: number;
  /** The target for its rate as a ratio to the last release's, if that is more than keeping up. */
  readonly overRelease?: Target;
  readonly subscriber?: SubscriberBehaviour;
  /** Full load for `--seconds`, if not given. */
  readonly load?: Load;
}

/** A figure to report: one contender's measure, or its ratio to another's. */
interface FigureSpec {
  readonly of: ContenderSpec;
  readonly to?: ContenderSpec;
  readonly measure?: keyof typeof MEASURES;
  readonly target?: Target;
}

export interface Comparison {
  readonly contenders: readonly ContenderSpec[];
  readonly figureSpecs: readonly FigureSpec[];
  readonly rounds?: number;
  readonly notes?: readonly string[];
}

const MEASURES = {
  rate: "rate",
  p50Ms: "p50",
  p99Ms: "p99",
  relayPeakMb: "peak MB",
  dataPeakMb: "data folder, peak MB",
  dataGrowth: "data folder, second half's peak over the first's",
};

/**
 * Targets for the ratio to the other build: at least 0.9 of its rate, at most 1/0.9 of its latency.
 */
const NO_SLOWER: Partial<Record<keyof typeof MEASURES, Target>> = {
  rate: { is: "at least", bound: 0.9 },
  p50Ms: { is: "at most", bound: 1.11 },
  p99Ms: { is: "at most", bound: 1.11 },
};

interface RunningContender extends Contender, Series {
  readonly load: Load;
  readonly turns: Turn[];
}

/** Starts and warms every contender, then lets them take turns. They stay up between rounds. */
export async function compare(context: Context, comparison: Comparison): Promise<Findings> {
  const { settings } = context;
  const { rounds = settings.rounds, notes = [] } = comparison;
  const contenders = comparison.contenders.filter(
    (spec) => !settings.buildsOnly || (isMillrace(spec) && !spec.isRepeat),
  );

  const runners: RunningContender[] = [];
  for (const spec of contenders) {
    const builds = buildsOf(settings).slice(0, isMillrace(spec) ? undefined : 1);
    for (const build of builds) runners.push(await start(context, spec, build));
  }
  for (const runner of runners) await warm(runner, settings.warmup);
  for (let round = 0; round < rounds; round++) {
    for (const runner of inTurns(runners, round)) {
      runner.turns.push(await run(runner, `round ${round + 1} of ${rounds}`, runner.load));
    }
  }

  const series = runners.map(({ name, turns }) => ({ name, turns }));
  return {
    series,
    figures: computeFigures({ ...comparison, contenders }, series, settings),
    notes,
  };
}

export function launchOf({ caseName, settings }: Context, build: Build, name: string): Launch {
  const folder = settings.profile;
  return {
    dist: build.dist,
    profile: folder ? { folder, name: `${caseName} ${name}` } : undefined,
  };
}

function isMillrace({ relay }: ContenderSpec): boolean {
  return typeof relay === "object";
}

function nameOf(spec: ContenderSpec, { suffix }: Build): string {
  return isMillrace(spec) ? spec.name + suffix : spec.name;
}

async function start(
  context: Context,
  spec: ContenderSpec,
  build: Build,
): Promise<RunningContender> {
  const { scope, settings } = context;
  const { relay: kind, bytes = EVENT_BYTES, types = 1, window = WINDOW } = spec;
  const name = nameOf(spec, build);
  showProgress(`starting ${name}`);

  const shape = { bytes, types, form: spec.form };
  const flow = typeof kind === "object" ? kind.flow : undefined;
  const subscriber = await Subscriber.start(shape, {
    ...spec.subscriber,
    replies: flow?.replies,
    subscriptions: flow?.subscriptions,
  });
  scope.onEnd(() => subscriber.close());
  const relay =
    typeof kind === "object"
      ? await startMillrace(scope, subscriber.url, launchOf(context, build, name), kind)
      : await { memory: startMemoryRelay, plain: startPlainRelay }[kind](scope, subscriber.url);

  const loadTarget = {
    address: relay.address,
    subscriber,
    shape,
    window,
    connections: spec.connections,
    timeoutMs: LOSS_TIMEOUT_MS,
  };
  const load = spec.load ?? (() => fullLoad(loadTarget, settings.seconds));
  return { name, relay, loadTarget, load, turns: [] };
}

/**
 * V8 optimises code after a number of calls, not after a time, so a slow contender gets more
 * passes.
 */
async function warm(runner: RunningContender, seconds: number): Promise<void> {
  for (let pass = 0, events = 0; pass < WARM_UP.passes && events < WARM_UP.events; pass++) {
    events += (await run(runner, "warm-up", ({ loadTarget }) => fullLoad(loadTarget, seconds)))
      .events;
  }
}

function run(runner: RunningContender, stage: string, load: Load): Promise<Turn> {
  showProgress(`${stage}: ${runner.name}`);
  return takeTurn(runner, load).catch((cause: Error) => {
    throw new Error(`${runner.name}, ${stage}: ${cause.message}`, { cause });
  });
}

/** Computes each requested figure for each build, then compares the builds with each other. */
function computeFigures(
  { contenders, figureSpecs }: Comparison,
  series: readonly Series[],
  settings: Settings,
): Figure[] {
  const builds = buildsOf(settings);
  function figure(
    measure: keyof typeof MEASURES,
    of: string,
    to?: string,
    target?: Target,
  ): Figure {
    const valuesOf = (name: string): number[] =>
      series.filter((each) => each.name === name).flatMap((each) => column(each, measure));
    const name = `${MEASURES[measure]}: ${of}`;
    return to === undefined
      ? figureOf(name, spreadOf(valuesOf(of)), target)
      : figureOf(`${name} / ${to}`, ratioOf(valuesOf(of), valuesOf(to)), target);
  }

  const asked = builds.flatMap((build) =>
    figureSpecs
      .filter(({ of, to = of }) => contenders.includes(of) && contenders.includes(to))
      .filter(({ of }) => build.suffix === "" || isMillrace(of))
      .map(({ of, to, measure = "rate", target }) =>
        figure(measure, nameOf(of, build), to && nameOf(to, build), target),
      ),
  );
  if (builds.length === 1) return asked;

  const measures = new Set(figureSpecs.map(({ measure = "rate" }) => measure));
  const compared = contenders.filter(isMillrace).flatMap(({ name, overRelease }) => {
    const targets = { ...NO_SLOWER, ...(settings.release && overRelease && { rate: overRelease }) };
    return [...measures].map((each) => figure(each, name, name + OTHER_BUILD, targets[each]));
  });
  return [...asked, ...compared];
}

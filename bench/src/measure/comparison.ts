import { startMemoryRelay, startPlainRelay } from "../contenders/baselines.ts";
import { type Launch, type MillraceOptions, startMillrace } from "../contenders/millrace.ts";
import type { Scope } from "../contenders/scope.ts";
import { fullLoad } from "../load/loads.ts";
import { type Manner, Subscriber } from "../load/subscriber.ts";
import { showProgress } from "../report/terminal.ts";
import {
  column,
  type Figure,
  type Findings,
  judge,
  type Series,
  type Target,
  type Turn,
} from "../report/results.ts";
import { type Build, buildsOf, OTHER_BUILD, type Settings } from "../settings.ts";
import { inTurns, ratioOf, spreadOf } from "./statistics.ts";
import { type Contender, type Load, takeTurn } from "./turn.ts";

export const EVENT_BYTES = 1024;
export const WINDOW = 1024;
/** Longer than two ack waits, so an event that JetStream brings again is not taken for lost. */
export const PATIENCE_MS = 25_000;
const WARM_UP = { events: 12_000, passes: 3 };

export interface Context {
  readonly caseName: string;
  readonly settings: Settings;
  readonly scope: Scope;
}

export interface Entrant {
  readonly name: string;
  readonly relay: "memory" | "plain" | MillraceOptions;
  /** Another case measures the same, so `--builds-only` leaves it out. */
  readonly isRepeat?: boolean;
  readonly bytes?: number;
  readonly types?: number;
  readonly window?: number;
  readonly subscriber?: Manner;
  /** Full load for `--seconds`, if not given. */
  readonly load?: Load;
}

/** A figure to report: one entrant's measure, or its ratio to another's. */
interface Question {
  readonly of: Entrant;
  readonly to?: Entrant;
  readonly measure?: keyof typeof MEASURES;
  readonly target?: Target;
}

export interface Contest {
  readonly entrants: readonly Entrant[];
  readonly questions: readonly Question[];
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

/** As a ratio to the other build: no speed under 0.9 of it, and no latency over the inverse. */
const NO_SLOWER: Partial<Record<keyof typeof MEASURES, Target>> = {
  rate: { is: "at least", bound: 0.9 },
  p50Ms: { is: "at most", bound: 1.11 },
  p99Ms: { is: "at most", bound: 1.11 },
};

interface Runner extends Contender, Series {
  readonly load: Load;
  readonly turns: Turn[];
}

/** Starts and warms every contender, then lets them take turns. They stay up between rounds. */
export async function hold(context: Context, contest: Contest): Promise<Findings> {
  const { settings } = context;
  const { rounds = settings.rounds, notes = [] } = contest;
  const entrants = contest.entrants.filter(
    (entrant) => !settings.buildsOnly || (isMillrace(entrant) && !entrant.isRepeat),
  );

  const runners: Runner[] = [];
  for (const entrant of entrants) {
    const builds = buildsOf(settings).slice(0, isMillrace(entrant) ? undefined : 1);
    for (const build of builds) runners.push(await start(context, entrant, build));
  }
  for (const runner of runners) await warm(runner, settings.warmup);
  for (let round = 0; round < rounds; round++) {
    for (const runner of inTurns(runners, round)) {
      runner.turns.push(await run(runner, `round ${round + 1} of ${rounds}`, runner.load));
    }
  }

  const series = runners.map(({ name, turns }) => ({ name, turns }));
  return { series, figures: answer({ ...contest, entrants }, series, buildsOf(settings)), notes };
}

export function launchOf({ caseName, settings }: Context, build: Build, name: string): Launch {
  const folder = settings.profile;
  return {
    dist: build.dist,
    profile: folder ? { folder, name: `${caseName} ${name}` } : undefined,
  };
}

function isMillrace({ relay }: Entrant): boolean {
  return typeof relay === "object";
}

function nameOf(entrant: Entrant, { suffix }: Build): string {
  return isMillrace(entrant) ? entrant.name + suffix : entrant.name;
}

async function start(context: Context, entrant: Entrant, build: Build): Promise<Runner> {
  const { scope, settings } = context;
  const { relay: kind, bytes = EVENT_BYTES, types = 1, window = WINDOW } = entrant;
  const name = nameOf(entrant, build);
  showProgress(`starting ${name}`);

  const shape = { bytes, types };
  const flow = typeof kind === "object" ? kind.flow : undefined;
  const subscriber = await Subscriber.start(shape, {
    ...entrant.subscriber,
    replies: flow?.replies,
    subscriptions: flow?.subscriptions,
  });
  scope.onEnd(() => subscriber.close());
  const relay =
    typeof kind === "object"
      ? await startMillrace(scope, subscriber.url, launchOf(context, build, name), kind)
      : await { memory: startMemoryRelay, plain: startPlainRelay }[kind](scope, subscriber.url);

  const course = { address: relay.address, subscriber, shape, window, patienceMs: PATIENCE_MS };
  const load = entrant.load ?? (() => fullLoad(course, settings.seconds));
  return { name, relay, course, load, turns: [] };
}

/** V8 optimises by count and not by time, so a slow contender gets longer. */
async function warm(runner: Runner, seconds: number): Promise<void> {
  for (let pass = 0, events = 0; pass < WARM_UP.passes && events < WARM_UP.events; pass++) {
    events += (await run(runner, "warm-up", ({ course }) => fullLoad(course, seconds))).events;
  }
}

function run(runner: Runner, stage: string, load: Load): Promise<Turn> {
  showProgress(`${stage}: ${runner.name}`);
  return takeTurn(runner, load).catch((cause: Error) => {
    throw new Error(`${runner.name}, ${stage}: ${cause.message}`, { cause });
  });
}

/** Answers each question for each build, then compares the builds with each other. */
function answer(
  { entrants, questions }: Contest,
  series: readonly Series[],
  builds: readonly Build[],
): Figure[] {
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
      ? judge(name, spreadOf(valuesOf(of)), target)
      : judge(`${name} / ${to}`, ratioOf(valuesOf(of), valuesOf(to)), target);
  }

  const asked = builds.flatMap((build) =>
    questions
      .filter(({ of, to = of }) => entrants.includes(of) && entrants.includes(to))
      .filter(({ of }) => build.suffix === "" || isMillrace(of))
      .map(({ of, to, measure = "rate", target }) =>
        figure(measure, nameOf(of, build), to && nameOf(to, build), target),
      ),
  );
  if (builds.length === 1) return asked;

  const measures = new Set(questions.map(({ measure = "rate" }) => measure));
  const compared = entrants
    .filter(isMillrace)
    .flatMap(({ name }) =>
      [...measures].map((each) => figure(each, name, name + OTHER_BUILD, NO_SLOWER[each])),
    );
  return [...asked, ...compared];
}

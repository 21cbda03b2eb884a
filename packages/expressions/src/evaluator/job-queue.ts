/*
 * Shares the engine's processes among owners. An owner is whoever wrote the expressions, such as one
 * Subscription. Three rules keep a runaway expression from delaying anyone but its owner:
 *
 * - An owner uses one process at a time, and owners take turns.
 * - An owner that was slow lately uses a separate pool of processes.
 * - A pool whose process seems stuck starts a second one.
 */

import { type Answer, EVALUATION_MEGABYTES, type Job } from "../engine/protocol.ts";
import { EnginePool, type PoolOptions } from "./engine-pool.ts";
import type { Engine, TurnEnd } from "./engine-process.ts";

interface QueueOptions extends PoolOptions {
  readonly timeoutMs: number;
}

/** When a job that waits for the engine is given up. With neither field, it waits without end. */
export interface Patience {
  readonly patienceMs?: number;
  /** Asked while the job waits. It is dropped if its expressions have been edited, for example. */
  readonly isWanted?: () => boolean;
}

interface QueuedJob {
  readonly job: Job;
  readonly isWanted: Patience["isWanted"];
  /** Undefined stands for no answer: the queue was closed, or the caller's patience ran out. */
  readonly resolve: (answer: Answer | undefined) => void;
  /** It has been part of a turn, so its owner has had the engine while it waited. */
  wasSent: boolean;
  /** It met the limit on memory in a process that earlier jobs may have left large. */
  needsFreshEngine: boolean;
  crashes: number;
}

const TURN_JOBS = 64;
const TURN_CHARACTERS = 1024 * 1024;
/** A turn that takes this much CPU time marks its owner as slow, for the time after it. */
const SLOW_TURN_MS = 250;
const SLOW_FOR_MS = 30_000;
/** A crash may be nobody's fault, so a job is blamed only when it has met this many. */
const MOST_CRASHES = 5;
const RECHECK_MS = 25;
const TIDY_MS = 1_000;

export class JobQueue {
  readonly #timeoutMs: number;
  readonly #quickPool: EnginePool;
  readonly #slowPool: EnginePool;
  /** A Map keeps the order of insertion, so the first owner is the one that has waited longest. */
  readonly #waiting = new Map<string, Set<QueuedJob>>();
  readonly #running = new Set<string>();
  readonly #slowUntilMs = new Map<string, number>();
  readonly #tidying = setInterval(() => this.#tidy(), TIDY_MS).unref();
  #isDispatchDue = false;
  #recheck: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(options: QueueOptions) {
    this.#timeoutMs = options.timeoutMs;
    this.#quickPool = new EnginePool(options, () => this.#dispatchSoon());
    this.#slowPool = new EnginePool(options, () => this.#dispatchSoon());
  }

  isSlow(owner: string): boolean {
    return (this.#slowUntilMs.get(owner) ?? 0) > performance.now();
  }

  run(owner: string, job: Job, { patienceMs, isWanted }: Patience): Promise<Answer | undefined> {
    return new Promise((resolve) => {
      if (this.#isClosed) return resolve(undefined);
      const jobs = this.#waiting.get(owner) ?? new Set();
      const settle = (answer: Answer | undefined): void => {
        jobs.delete(queued);
        clearTimeout(timer);
        resolve(answer);
      };
      const losePatience = (): void => {
        // An owner that has only waited for others, or for a process to start, is not the slow one.
        if (queued.wasSent) this.#markSlow(owner);
        settle(undefined);
      };
      const queued: QueuedJob = {
        job,
        isWanted,
        resolve: settle,
        wasSent: false,
        needsFreshEngine: false,
        crashes: 0,
      };
      const timer = patienceMs === undefined ? undefined : setTimeout(losePatience, patienceMs);
      jobs.add(queued);
      this.#waiting.set(owner, jobs);
      this.#dispatchSoon();
    });
  }

  /** Ends the processes. Jobs that are not done get no answer. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#tidying);
    clearTimeout(this.#recheck);
    for (const jobs of this.#waiting.values()) for (const { resolve } of jobs) resolve(undefined);
    this.#waiting.clear();
    await Promise.all([this.#quickPool.close(), this.#slowPool.close()]);
  }

  /** Waits for the end of this tick, so that events which arrived together share one message. */
  #dispatchSoon(): void {
    if (this.#isDispatchDue) return;
    this.#isDispatchDue = true;
    setImmediate(() => this.#dispatch());
  }

  #dispatch(): void {
    this.#isDispatchDue = false;
    let isAnyLeftWaiting = false;
    for (const [owner, jobs] of this.#waiting) {
      if (this.#running.has(owner)) continue;
      if (jobs.size === 0) {
        this.#waiting.delete(owner);
        continue;
      }
      const engine = this.#engineFor(owner, jobs);
      if (engine) void this.#takeTurn(owner, jobs, engine);
      else isAnyLeftWaiting = true;
    }
    // A process that gets stuck says nothing, so the pools must be asked again.
    clearTimeout(this.#recheck);
    if (isAnyLeftWaiting) this.#recheck = setTimeout(() => this.#dispatchSoon(), RECHECK_MS);
  }

  /**
   * An owner that needs a fresh process ends the used one that it is offered. It keeps its place in
   * the line, so the replacement is offered to it first.
   */
  #engineFor(owner: string, [first]: ReadonlySet<QueuedJob>): Engine | undefined {
    const engine = (this.isSlow(owner) ? this.#slowPool : this.#quickPool).take();
    if (engine === undefined || engine.isFresh || !first?.needsFreshEngine) return engine;
    engine.end();
    return undefined;
  }

  /** Jobs stay in `jobs` until they are settled, so whatever happens to the process, none is lost. */
  async #takeTurn(owner: string, jobs: Set<QueuedJob>, engine: Engine): Promise<void> {
    const turn = nextTurnOf(jobs);
    if (turn.length > 0) {
      this.#running.add(owner);
      for (const queued of turn) queued.wasSent = true;
      const end = await engine.run(
        turn.map(({ job }) => job),
        (answer) => turn.shift()?.resolve(answer),
      );
      this.#running.delete(owner);
      this.#judge(owner, end, turn[0]);
    }
    this.#waiting.delete(owner);
    if (jobs.size > 0) this.#waiting.set(owner, jobs);
    this.#dispatchSoon();
  }

  /** `unanswered` is the job that the engine was working on, if the turn was cut short. */
  #judge(owner: string, end: TurnEnd, unanswered: QueuedJob | undefined): void {
    if (end.kind === "overrun" || (end.kind === "done" && end.cpuMs > SLOW_TURN_MS)) {
      this.#markSlow(owner);
    }
    if (end.kind === "done" || unanswered === undefined) return;

    if (end.kind === "crashed") {
      if (++unanswered.crashes < MOST_CRASHES) return;
      const cause = `the evaluator crashed on it ${MOST_CRASHES} times`;
      return unanswered.resolve({ kind: "failed", index: 0, cause });
    }
    if (end.limit === "memory" && end.jobsBefore > 0) {
      unanswered.needsFreshEngine = true;
      return;
    }
    const cause =
      end.limit === "time"
        ? `it ran for more than ${this.#timeoutMs} ms (--expression-timeout)`
        : `it needs more than ${EVALUATION_MEGABYTES} MB of memory`;
    unanswered.resolve({ kind: "failed", index: end.index, cause });
  }

  #markSlow(owner: string): void {
    this.#slowUntilMs.set(owner, performance.now() + SLOW_FOR_MS);
  }

  #tidy(): void {
    // A turn drops unwanted jobs too, but there is no turn while no process can be started.
    for (const jobs of this.#waiting.values()) for (const queued of jobs) dropIfUnwanted(queued);
    this.#quickPool.shrinkTo(1);
    this.#slowPool.shrinkTo(0);
    for (const owner of this.#slowUntilMs.keys()) {
      if (!this.isSlow(owner)) this.#slowUntilMs.delete(owner);
    }
  }
}

/** The first jobs that still need an answer, as many as fit in one message to the engine. */
function nextTurnOf(jobs: ReadonlySet<QueuedJob>): QueuedJob[] {
  const turn: QueuedJob[] = [];
  let characters = 0;
  for (const queued of jobs) {
    if (turn.length === TURN_JOBS || characters > TURN_CHARACTERS) break;
    dropIfUnwanted(queued);
    if (!jobs.has(queued)) continue;
    const { root, variables = {} } = queued.job.scope;
    for (const { json } of [root, ...Object.values(variables)]) characters += json.length;
    turn.push(queued);
  }
  return turn;
}

function dropIfUnwanted({ isWanted, resolve }: QueuedJob): void {
  if (isWanted?.() === false) resolve(undefined);
}

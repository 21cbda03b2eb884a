import { type ChildProcess, fork } from "node:child_process";
import { text } from "node:stream/consumers";
import {
  type Answer,
  type EngineMessage,
  EVALUATION_MEGABYTES,
  type Job,
  type Overrun,
} from "../engine/protocol.ts";

export interface EngineOptions {
  /** The built file that runs the engine. */
  readonly program: URL;
  readonly timeoutMs: number;
}

/** How a turn ended. The jobs that have no answer by then are still to be done. */
export type TurnEnd =
  | { readonly kind: "done"; readonly cpuMs: number }
  /** The first job with no answer passed a limit. */
  | ({ readonly kind: "overrun" } & Overrun)
  /** The process ended during that job, for a reason that may have nothing to do with the job. */
  | { readonly kind: "crashed" };

/** What the pool and the queue need of a process. */
export type Engine = Pick<EngineProcess, keyof EngineProcess>;

interface Turn {
  readonly startMs: number;
  readonly onAnswer: (answer: Answer) => void;
  readonly resolve: (end: TurnEnd) => void;
  readonly timer: NodeJS.Timeout;
}

/** The watchdog counts CPU time, so it never ends a process that has been frozen. This does. */
const FROZEN_AFTER_MS = 30_000;

/** One child process that runs the engine. It takes one list of jobs at a time. */
export class EngineProcess {
  /** Resolves once the process has ended, to how it ended. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcess;
  readonly #timeoutMs: number;
  #isReady = false;
  #isEnding = false;
  #answered = 0;
  #turn: Turn | undefined;
  #idleSinceMs = performance.now();

  constructor({ program, timeoutMs }: EngineOptions, onReady: () => void) {
    this.#timeoutMs = timeoutMs;
    this.#child = fork(program, [String(timeoutMs)], {
      env: {},
      // The watchdog acts first. This limit makes V8 collect garbage before that counts as overrun.
      execArgv: [`--max-old-space-size=${EVALUATION_MEGABYTES + 64}`],
      serialization: "advanced",
      stdio: ["ignore", "pipe", "ignore", "ipc"],
    });
    this.#child.on("message", (message: EngineMessage) => {
      if (message.kind === "answer") return this.#take(message);
      this.#isReady = true;
      onReady();
    });
    this.ended = this.#watch();
  }

  get isReady(): boolean {
    return this.#isReady;
  }

  get isIdle(): boolean {
    return this.#isReady && !this.#isEnding && this.#turn === undefined;
  }

  /** Whether it has finished no job, so that none can have left it large. */
  get isFresh(): boolean {
    return this.#answered === 0;
  }

  get idleMs(): number {
    return this.isIdle ? performance.now() - this.#idleSinceMs : 0;
  }

  /** How long its present turn has lasted. */
  get busyMs(): number {
    return this.#turn ? performance.now() - this.#turn.startMs : 0;
  }

  /** `onAnswer` gets the jobs' answers in order. The turn may end before all are answered. */
  run(jobs: readonly Job[], onAnswer: (answer: Answer) => void): Promise<TurnEnd> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.end(), FROZEN_AFTER_MS + 10 * this.#timeoutMs);
      this.#turn = { startMs: performance.now(), onAnswer, resolve, timer };
      this.#child.send(jobs, (error) => error && this.end());
    });
  }

  end(): void {
    this.#isEnding = true;
    this.#child.kill("SIGKILL");
  }

  #take({ answer, turnCpuMs }: EngineMessage & { kind: "answer" }): void {
    this.#answered++;
    this.#turn?.onAnswer(answer);
    if (turnCpuMs !== undefined) this.#endTurn({ kind: "done", cpuMs: turnCpuMs });
  }

  #endTurn(end: TurnEnd): void {
    const turn = this.#turn;
    this.#turn = undefined;
    this.#idleSinceMs = performance.now();
    clearTimeout(turn?.timer);
    turn?.resolve(end);
  }

  async #watch(): Promise<string> {
    const { stdout } = this.#child;
    const [said, how] = await Promise.all([
      stdout ? text(stdout).catch(() => "") : "",
      new Promise<string>((resolve) => {
        this.#child.on("error", ({ message }) => resolve(message));
        this.#child.on("close", (code, signal) => resolve(signal ?? `exit status ${code}`));
      }),
    ]);
    this.#isEnding = true;
    const overrun: Overrun | undefined = said === "" ? undefined : JSON.parse(said);
    const isAboutThisJob = overrun !== undefined && overrun.jobsBefore === this.#answered;
    this.#endTurn(isAboutThisJob ? { kind: "overrun", ...overrun } : { kind: "crashed" });
    return how;
  }
}

import type { Engine } from "./engine-process.ts";

export interface PoolOptions {
  readonly startEngine: (onReady: () => void) => Engine;
  /** Is told when a process cannot be started. Evaluations then wait, and none fails. */
  readonly warn: (message: string) => void;
}

const MOST_PROCESSES = 2;
/** A turn that has lasted this long may be a runaway, so others should not wait for its end. */
const STUCK_AFTER_MS = 100;
const IDLE_FOR_MS = 60_000;
const RESTART_DELAY_MS = 1_000;

/** A few engine processes. They are started only when they are needed. */
export class EnginePool {
  readonly #options: PoolOptions;
  readonly #onChange: () => void;
  readonly #processes = new Set<Engine>();
  #nextStartMs = 0;

  /** `onChange` is called when {@link take} may have a new answer. */
  constructor(options: PoolOptions, onChange: () => void) {
    this.#options = options;
    this.#onChange = onChange;
  }

  /** An idle process. If there is none and none will soon be free, this starts another. */
  take(): Engine | undefined {
    const processes = [...this.#processes];
    const idle = processes.find(({ isIdle }) => isIdle);
    if (idle) return idle;
    const areAllStuck = processes.every(({ busyMs }) => busyMs > STUCK_AFTER_MS);
    const mayStart = processes.length < MOST_PROCESSES && performance.now() >= this.#nextStartMs;
    if (areAllStuck && mayStart) this.#start();
    return undefined;
  }

  /** Ends the processes that have had no work for a while, apart from `keep` of them. */
  shrinkTo(keep: number): void {
    for (const process of [...this.#processes].slice(keep)) {
      if (process.idleMs > IDLE_FOR_MS) process.end();
    }
  }

  async close(): Promise<void> {
    const processes = [...this.#processes];
    this.#processes.clear();
    for (const process of processes) process.end();
    await Promise.all(processes.map(({ ended }) => ended));
  }

  #start(): void {
    try {
      const process = this.#options.startEngine(this.#onChange);
      this.#processes.add(process);
      void process.ended.then((how) => {
        if (this.#processes.delete(process) && !process.isReady) this.#failedToStart(how);
        this.#onChange();
      });
    } catch (error) {
      this.#failedToStart(String(error));
    }
  }

  #failedToStart(cause: string): void {
    this.#nextStartMs = performance.now() + RESTART_DELAY_MS;
    this.#options.warn(`expressions wait, as their evaluator cannot be started (${cause})`);
  }
}

/** What the serving process and the engine's process say to each other. */

import type { Scope } from "../values/input.ts";

/** The memory that one evaluation may take. */
export const EVALUATION_MEGABYTES = 256;

/** One evaluation: some expressions, over one scope. */
export interface Job {
  readonly sources: readonly string[];
  readonly scope: Scope;
  /** The most that all the values may take together, as JSON. */
  readonly maxBytes: number;
}

export type Answer =
  | {
      readonly kind: "values";
      readonly values: readonly (string | undefined)[];
      /** Why an expression has no value, by its index. */
      readonly hints?: Readonly<Record<number, string>>;
    }
  /** `index` is that of the expression which failed. */
  | { readonly kind: "failed"; readonly index: number; readonly cause: string };

/**
 * The engine is sent a list of jobs. It answers them in order, each before it starts the next, so
 * the first job that has no answer is the one that it is working on.
 */
export type EngineMessage =
  | { readonly kind: "ready" }
  | {
      readonly kind: "answer";
      readonly answer: Answer;
      /** Set on the last answer to a list, which may come before all its jobs are done. */
      readonly turnCpuMs?: number;
    };

/** What the watchdog writes to standard output, just before it ends the engine's process. */
export interface Overrun {
  readonly limit: "time" | "memory";
  /** Names the job, since it may have ended just as the watchdog gave up on it. */
  readonly jobsBefore: number;
  /** The expression that was running. */
  readonly index: number;
}

/** The slots of the memory that the engine shares with its watchdog. */
export const PROGRESS = {
  /** Rises as each job starts and as it ends, so it is odd while a job runs. */
  job: 0,
  expression: 1,
} as const;

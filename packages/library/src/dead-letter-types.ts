import type { CloudEvent, Place, RunLink, StepOptions, Where } from "./event-types.ts";

export interface DeadLetter extends Place, RunLink {
  readonly id: string;
  readonly event: CloudEvent;
  /**
   * `status`, `network`, `timeout`, `reply`, `malformed`, `loop`, `expression`, `cancelled` or
   * `overflow`. More may be added.
   */
  readonly reason: string;
  /** The status of the last attempt. */
  readonly code: number;
  /** The start of the last response, or what went wrong if there was none. */
  readonly response: string;
  readonly destination: string;
  /**
   * What a step with `request` sent, without credentials: the method and URL, the headers, an empty
   * line and the start of the body. Absent for other calls.
   */
  readonly request?: string | undefined;
  /** In a step that makes several calls, the one that failed: `fraud`, `item 3` or `undo charge`. */
  readonly call?: string | undefined;
  /**
   * Present if its run had finished calls that have an `undo`. More states may be added.
   *
   * - `possible`: nothing has been undone, and either `replay` or `undo` may take the letter.
   * - `unknown`: the same, but it is not known whether the failed call took effect.
   * - `undone`: the finished calls have been undone, and `replay` refuses the letter.
   * - `failed`: this is the letter of an undo that failed or was cancelled. `replay` tries it again.
   */
  readonly undo?: "possible" | "unknown" | "undone" | "failed" | undefined;
  readonly attempts: number;
  readonly time: Date;
  readonly takenBySink: boolean;
}

export interface DeadLetterList {
  /** Oldest first. */
  readonly letters: readonly DeadLetter[];
  /** Whether the limit left out older ones that match. */
  readonly hasMore: boolean;
}

/** A dead letter must pass all that is set. Of a list, it must match one. */
export interface DeadLetterFilter extends StepOptions {
  /** By default the whole namespace; with an `id`, every namespace. */
  readonly target?: string | undefined;
  readonly id?: string | readonly string[] | undefined;
  readonly where?: Where | undefined;
  readonly reason?: string | readonly string[] | undefined;
  readonly code?: number | readonly number[] | undefined;
  readonly since?: Date | undefined;
  /** Only the newest this many of those that match. It may be `Infinity`. */
  readonly limit?: number | undefined;
}

/** It needs a filter beside `target`, or else `all`. */
export interface DeadLetterChoice extends DeadLetterFilter {
  readonly all?: boolean | undefined;
  /** Counts them, and changes nothing. */
  readonly dryRun?: boolean | undefined;
}

export interface ReplayChoice extends DeadLetterChoice {
  /** New data for the one letter that `id` names, read as in `send`. The content type stays. */
  readonly data?: unknown;
}

export interface ReplayResult {
  /** How many went back, or in a dry run would. */
  readonly replayed: number;
  /** Those that are still dead letters, such as of a step that is gone. A cause is for people. */
  readonly kept: readonly { readonly count: number; readonly cause: string }[];
  /** How many of the replayed a sink had already taken, and may have acted on. Absent for none. */
  readonly takenBySink?: number | undefined;
  /** For people. Absent if there is nothing to warn of. */
  readonly warnings?: readonly string[] | undefined;
}

export interface UndoResult extends Pick<ReplayResult, "kept" | "warnings"> {
  /** How many went back to have their runs undone, or in a dry run would. */
  readonly started: number;
  /** How many of those failed in a call that may have taken effect. That call is not undone. */
  readonly unknownOutcome: number;
  /** How many of those a sink had already taken, and may have acted on. Absent for none. */
  readonly takenBySink?: number | undefined;
}

export interface PurgeResult {
  /** How many were removed, or in a dry run would be. */
  readonly purged: number;
}

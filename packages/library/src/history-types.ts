import type { CloudEvent, Place, Retry, Schedule, StepOptions, Where } from "./event-types.ts";

export interface ProgressOptions {
  /** Called now and then during long work, with how many stored events it has looked at. */
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface Progress {
  readonly done: number;
  readonly total: number;
}

/** Bounds on the time at which an event was stored. */
export interface Period {
  readonly since?: Date | undefined;
  readonly until?: Date | undefined;
}

/** More states may be added. */
export type RunState = "running" | "done" | "stopped" | "dead" | "undone";

/** A run must pass all that is set. */
export interface RunFilter extends Period, ProgressOptions {
  /** By default the whole namespace. */
  readonly target?: string | undefined;
  readonly allNamespaces?: boolean | undefined;
  readonly where?: Where | undefined;
  readonly state?: RunState | undefined;
  /** Only the newest this many of those that match. Above 100,000, it counts as that. */
  readonly limit?: number | undefined;
}

/** One accepted event, and all that follows from it inside the mesh. */
export interface Run {
  readonly run: string;
  readonly state: RunState;
  readonly started: Date;
  /** The flow, Channel, Broker or source that has the run's first kept event. */
  readonly target: string;
  readonly namespace: string;
  readonly event: CloudEvent;
}

/** How far back a search could see. */
export interface Reach {
  /** Present if the search reached back before this time, when delivered events are not kept. */
  readonly keptSince?: Date | undefined;
  /** For people: why part or all of what was searched keeps no history. */
  readonly off?: string | undefined;
}

export interface RunList extends Reach {
  /** Newest first. */
  readonly runs: readonly Run[];
  /** Whether the list ended at its limit, so that there may be older runs. */
  readonly hasMore: boolean;
}

export interface Timeline extends Run {
  /** Those of all its deliveries, in the order in which they began. */
  readonly attempts: readonly Attempt[];
  /** In the order in which their events were stored. */
  readonly deliveries: readonly Delivery[];
  /** How many further deliveries were left out, as a timeline has a limit. */
  readonly omitted: number;
}

export interface Attempt extends Place {
  /** Counted from 1 in each delivery. */
  readonly number: number;
  readonly time: Date;
  readonly durationMs: number;
  /** The response's status. Absent if there was no response. */
  readonly code?: number | undefined;
  /**
   * `stopped` means that a next step needed a reply, and none came. `failed` is a failure for good
   * that made no dead letter by itself, as when an undo follows. More may be added.
   */
  readonly outcome: "delivered" | "skipped" | "stopped" | "retried" | "failed" | "dead";
  /** In a step that makes several calls, which one: `fraud`, `item 3` or `undo charge`. */
  readonly call?: string | undefined;
  /** For an undo that failed for good: the id of its own dead letter. */
  readonly deadLetterId?: string | undefined;
  /** Why it failed, in the words of a dead letter's `reason`. */
  readonly reason?: string | undefined;
  /** The start of a failure's response, or what went wrong if there was none. */
  readonly response?: string | undefined;
}

/** One stored event of a run, at one Subscription, Trigger, step or Broker. */
export interface Delivery extends Place {
  /** How the event came to be there. More ways may be added. */
  readonly via: "accepted" | "passedOn" | "replay" | "resend" | "undo";
  readonly stored: Date;
  /** The event as it entered. Absent if that is no longer kept. */
  readonly event?: CloudEvent | undefined;
  /**
   * `finished` is all that is known if its attempts' records are lost. `scheduled` is held on
   * purpose, and `undone` has failed and had its run's finished calls undone. More may be added.
   */
  readonly state:
    | "waiting"
    | "inProgress"
    | "retrying"
    | "scheduled"
    | "finished"
    | "undone"
    | Exclude<Attempt["outcome"], "retried" | "failed">;
  readonly paused: boolean;
  readonly attempts: readonly Attempt[];
  readonly retry?: Retry | undefined;
  /** Present if the step holds the event on purpose, or has done so. */
  readonly schedule?: Schedule | undefined;
  /** For a Broker that has routed the event: the Triggers that matched, as targets. */
  readonly matched?: readonly string[] | undefined;
  /**
   * `undone` is a letter that `undo` took. `gone` is one that was purged, or has expired after a
   * sink took it.
   */
  readonly deadLetter?:
    | { readonly id: string; readonly state: "stored" | "replayed" | "undone" | "gone" }
    | undefined;
}

/** An event must pass all that is set. */
export interface WaitingOptions extends StepOptions, ProgressOptions {
  readonly run?: string | undefined;
  readonly where?: Where | undefined;
  /** Counts them, and changes nothing. */
  readonly dryRun?: boolean | undefined;
}

/** It needs at least one of `run`, `where`, `since` and `until`. */
export interface ResendOptions extends WaitingOptions, Period {
  /** At most this many events a second. */
  readonly rate?: number | undefined;
  /** Called before the first event is sent. Keep the token, in case the resend is interrupted. */
  readonly onStart?: ((start: { readonly token: string }) => void) | undefined;
  /** The token of an interrupted resend with the same filter. What that sent is not sent again. */
  readonly resume?: string | undefined;
  /** Interrupts the resend, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** Events that matched and were left as they are. A cause is for people. */
export type Left = readonly { readonly count: number; readonly cause: string }[];

export interface ResendResult extends Reach {
  /** How many were sent, or in a dry run would be. */
  readonly resent: number;
  /** With `resume`, how many more had been sent before. */
  readonly sentBefore: number;
  readonly left: Left;
}

export interface RetryResult {
  /** How many were made due, or in a dry run would be. */
  readonly retried: number;
  readonly left: Left;
}

export interface CancelResult {
  /** How many became dead letters, or in a dry run would. */
  readonly cancelled: number;
  readonly left: Left;
}

/** It needs `where` or `run`. A `run` is looked for in every namespace. */
export interface EraseChoice extends ProgressOptions {
  readonly run?: string | undefined;
  readonly where?: Where | undefined;
  readonly allNamespaces?: boolean | undefined;
  /** Counts them, and changes nothing. */
  readonly dryRun?: boolean | undefined;
}

/** What was erased, or in a dry run would be. */
export interface EraseResult extends Pick<Reach, "keptSince"> {
  readonly runs: number;
  /** The stored copies of their events, whether waiting or delivered. */
  readonly events: number;
  readonly deadLetters: number;
}

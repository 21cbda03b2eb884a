/**
 * The requests and answers of history's routes. A run is one accepted event and all that follows
 * from it inside the mesh. Times are in RFC 3339.
 */

import type { FieldTest } from "@millrace/events";
import type { DeadReason, ResourceName } from "@millrace/model";
import type {
  EventQuery,
  LetterUndo,
  Place,
  RetryReport,
  ScheduleReport,
  Scope,
  Target,
} from "./types.ts";

export const RUN_STATES = ["running", "done", "stopped", "dead", "undone"] as const;
export type RunState = (typeof RUN_STATES)[number];

/** Chooses stored events. An event must pass every field that is set. */
export interface EventSelection {
  readonly where?: readonly FieldTest[];
  /** Bounds on the time at which the event was stored. */
  readonly since?: string;
  readonly until?: string;
}

/** A list remembers the runs that it has sent, so that none comes twice. This bounds that memory. */
export const LARGEST_RUN_LIMIT = 100_000;

/** With no `namespace` it searches all of them. `kind` and `name` go together. */
export interface RunQuery extends Scope, EventSelection {
  readonly state?: RunState;
  readonly limit: number;
}

export interface RunSummary {
  readonly run: string;
  readonly state: RunState;
  readonly started: string;
  /** The flow, Channel, Broker or source that has the run's first kept event. */
  readonly entry: ResourceName;
  /** That event in JSON format. It is text, since parsing it could round its numbers. */
  readonly eventJson: string;
}

/** How far back a search could see. */
export interface Reach {
  /** Set if the search reached back before this time, when finished events are no longer kept. */
  readonly keptSince?: string;
  /** Set if part or all of what was searched keeps no history. It says why, in a sentence. */
  readonly off?: string;
}

export interface RunListResult extends Reach {
  /** The list ended at its limit, so there may be older runs. */
  readonly hasMore: boolean;
}

/** `failed` is a failure for good that made no dead letter by itself, as when an undo follows. */
export type AttemptOutcome = "delivered" | "skipped" | "stopped" | "retried" | "failed" | "dead";

export interface AttemptReport {
  /** Counted from 1. It is 0 if Millrace made a dead letter with no call, as `cancel` does. */
  readonly number: number;
  readonly time: string;
  readonly durationMs: number;
  /** The response's status. Unset if there was no response. */
  readonly code?: number;
  /** `stopped` means that a next step needed a reply, and none came. */
  readonly outcome: AttemptOutcome;
  /** In a step that makes several calls, which one: `fraud`, `item 3` or `undo charge`. */
  readonly call?: string;
  /** For an undo that failed for good: the id of its own dead letter. */
  readonly deadLetter?: string;
  /** Why it failed. */
  readonly reason?: DeadReason;
  /** The start of a failure's response, or what went wrong if there was none. */
  readonly response?: string;
}

/** One stored event of a run, at one Subscription, Trigger, step or Broker. */
export interface DeliveryReport extends Place {
  /** How the event came to be there. */
  readonly via: "accepted" | "passedOn" | "replay" | "resend" | "undo";
  /** When it was stored, and so began to wait. */
  readonly stored: string;
  /** The event as it entered. Unset if that is no longer kept. */
  readonly eventJson?: string;
  /**
   * `waiting` has had no attempt yet, and `retrying` waits for another. `finished` is all that is
   * known of a delivery whose records were lost in a crash. `scheduled` is held on purpose, and
   * `undone` has failed and had its run's finished calls undone.
   */
  readonly state:
    | "waiting"
    | "inProgress"
    | "retrying"
    | "scheduled"
    | "finished"
    | "undone"
    | Exclude<AttemptOutcome, "retried" | "failed">;
  readonly isPaused: boolean;
  readonly retry?: RetryReport;
  /** Set if the step has held the event on purpose. `due` is current while it is `scheduled`. */
  readonly schedule?: ScheduleReport;
  /** When that hold ended, which can be long before it was due. */
  readonly released?: string;
  readonly attempts: readonly AttemptReport[];
  /** For a Broker that has routed the event: the names of the Triggers that matched. */
  readonly matched?: readonly string[];
  /** With `undone`, `dead undo` took the letter. `gone` is a letter that was purged, or has expired after a sink took it. */
  readonly deadLetter?: {
    readonly id: string;
    readonly state: "stored" | "replayed" | "undone" | "gone";
    /** Known only while the letter is stored. */
    readonly undo?: LetterUndo;
  };
  /** What to name in order to resend, retry or cancel here. Unset for a Broker, or if it is gone. */
  readonly target?: Target;
}

export interface Timeline extends RunSummary {
  /** The gateway's time, at which the waits that are still open end. */
  readonly now: string;
  /** In the order in which their events were stored. */
  readonly deliveries: readonly DeliveryReport[];
  /** How many further deliveries were left out, as a timeline has a limit. */
  readonly omitted: number;
}

/** It needs at least one of `run`, `where`, `since` and `until`. */
export interface ResendCommand extends Target, EventSelection {
  readonly run?: string;
  /** Events per second. */
  readonly rate?: number;
  readonly dryRun?: boolean;
  /** The `token` of a resend that was interrupted. What that one sent is not sent again. */
  readonly resume?: string;
}

/** Comes before the first event is sent. */
export interface ResendStart {
  readonly token: string;
}

/** Events that a command left as they are, grouped by the reason. */
export type Left = readonly { readonly count: number; readonly cause: string }[];

export interface ResendResult extends Reach {
  /** The Subscription, Trigger or step that got them. */
  readonly to: Place;
  readonly done: number;
  /** With `resume`, the events that had been sent before. They are not part of `done`. */
  readonly sentBefore: number;
  readonly left: Left;
}

/** For `retry` and `cancel`. `cancel` needs `where` or `run`. */
export interface WaitingCommand extends EventQuery {
  readonly run?: string;
  readonly dryRun?: boolean;
}

export interface RetryCommand extends WaitingCommand {
  /** Takes only scheduled events, and ends every `waitFor` among them as if it had timed out. */
  readonly scheduledOnly?: boolean;
}

export interface WaitingResult {
  readonly done: number;
  readonly left: Left;
}

/** With no `namespace` it looks in all of them. It needs `where` or `run`. */
export interface EraseCommand {
  readonly namespace?: string;
  readonly where: readonly FieldTest[];
  readonly run?: string;
  readonly dryRun?: boolean;
}

export interface EraseResult extends Pick<Reach, "keptSince"> {
  readonly runs: number;
  /** The stored copies of their events, whether waiting or finished. */
  readonly events: number;
  readonly deadLetters: number;
}

/** The attempts of one Subscription or Trigger in one interval, over all replicas. */
export interface TrafficPoint {
  /** The start of the interval. */
  readonly time: string;
  readonly attempts: number;
  readonly failures: number;
  /** Both are 0 if there was no attempt. */
  readonly meanMs: number;
  readonly longestMs: number;
}

export interface Traffic extends Pick<Reach, "off"> {
  readonly intervalMs: number;
  /** The oldest first, with none missing. The last interval is not yet over. */
  readonly points: readonly TrafficPoint[];
}

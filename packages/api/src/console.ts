/** The answers of the console's routes. The console polls them, so they are kept small. */

import type {
  DeadReason,
  Destination,
  Detail,
  FilterErrors,
  Health,
  Refusal,
  Refusals,
  ResourceName,
  Stage,
  StopReport,
} from "@millrace/model";
import type { LetterSelection, LetterUndo, Place, Target } from "./types.ts";

export interface ResourceStats extends Health {
  readonly stopped?: StopReport;
  /** For a Trigger. */
  readonly filterErrors?: FilterErrors;
  /** For a WebhookSource. */
  readonly lastRefusal?: Refusal;
  readonly backlog: number;
  /** Events that are held on purpose, and are no part of the backlog. Unset where no step waits. */
  readonly scheduled?: number;
  readonly deadLetters: number;
}

export interface Overview {
  readonly entries: readonly OverviewEntry[];
}

/** Something that is drawn as one graph, with its steps summed up. */
export interface OverviewEntry extends ResourceName, ResourceStats {
  /** It is deleted, and only its dead letters are left. */
  readonly isGone?: boolean;
  /** Whether it is paused as a whole. */
  readonly isPaused: boolean;
  /** The events that it has ever stored. */
  readonly accepted?: number;
  /** How long the oldest of its backlog has waited. */
  readonly oldestMs: number;
  /** The first few steps that are not Ready, are held, have stopped events or have filter errors. */
  readonly troubled: readonly StepStats[];
  readonly troubledCount: number;
}

export interface StepStats extends ResourceStats {
  readonly name: ResourceName;
  readonly stage?: Pick<Stage, "role" | "index" | "label" | "channel" | "feeds" | "former">;
  readonly subscriber: Destination;
  /** For the Trigger that hears a `waitFor`'s events: that step and its flow. */
  readonly listensFor?: { readonly flow: ResourceName; readonly step: string };
}

export interface Graph extends ResourceStats {
  readonly accepted?: number;
  readonly address?: { readonly url: string; readonly subject?: string };
  /** For a PingSource. */
  readonly ticks?: { readonly schedule: string; readonly last?: string };
  /** For a WebhookSource. */
  readonly webhook?: {
    readonly details: readonly Detail[];
    readonly refusals?: Refusals;
  };
  /** Whether it is paused as a whole. */
  readonly isPaused: boolean;
  /** The flow that made it, if one did. */
  readonly partOf?: ResourceName;
  readonly steps: readonly GraphStep[];
}

/** As much of a step that waits or fans out as its box has room for. */
export type TaskOutline =
  | { readonly kind: "delay" | "until" | "forEach"; readonly text: string }
  | {
      readonly kind: "waitFor";
      readonly type?: string;
      readonly broker: string;
      readonly timeout: string;
    }
  | {
      readonly kind: "parallel";
      /** The first few of `count`. */
      readonly calls: readonly { readonly name: string; readonly hasUndo: boolean }[];
      readonly count: number;
    };

export interface GraphStep extends StepStats {
  readonly task?: TaskOutline;
  /** Set if its own call has an `undo`. */
  readonly hasUndo?: true;
  /** The method and path of its `request`. */
  readonly operation?: string;
  /** The start of its `when`. */
  readonly when?: string;
  /** Where its replies leave the flow for. */
  readonly reply?: Destination;
  /** How many deliveries JetStream has made to it, over all replicas and including retries. */
  readonly deliveries?: number;
  /** What to pause in order to hold it. */
  readonly target: Target;
  /** What to resume, while it is paused. */
  readonly pausedBy?: Target;
  /** Changes whenever its policy may have. */
  readonly version: string;
}

/** The letters of one Subscription or Trigger that failed in one way. */
export interface LetterGroupKey extends ResourceName {
  readonly reason: DeadReason;
  readonly code: number;
  /** Their response, with `#` for each id and number. Unset, the key stands for any response. */
  readonly cause?: string;
}

export interface LetterGroup {
  /** With no `cause`, the group holds the letters whose responses were too varied to group. */
  readonly key: LetterGroupKey;
  readonly place: Place;
  /** Its flow, Channel or Broker. */
  readonly home: ResourceName;
  /** The plainest name under which a command finds this step's letters. */
  readonly target: Target & Pick<LetterSelection, "unroutable">;
  readonly count: number;
  /** How many of them a sink has taken. */
  readonly takenBySink: number;
  /** How many of them are in each state of undoing. */
  readonly undo: UndoCounts;
  /** An edit has taken the step out of its flow, or it has been deleted. */
  readonly isFormer: boolean;
  /** The id, the destination, the time and the response of the latest such failure. */
  readonly latestId: string;
  readonly destination: string;
  readonly time: string;
  readonly response: string;
  /** Its call, in a step that makes several. */
  readonly call?: string;
}

export type UndoCounts = Readonly<Partial<Record<LetterUndo, number>>>;

export interface LetterGroups {
  /** The latest failure first. */
  readonly groups: readonly LetterGroup[];
  /** Letters that the gateway has still to read, and that are in no group yet. */
  readonly unsorted: number;
}

export interface LetterPageRequest extends LetterGroupKey {
  /** Only letters with a lower id. */
  readonly before?: number;
}

export interface LetterPage {
  /** The newest first. */
  readonly rows: readonly LetterRow[];
  /** How many of the group come before this page. */
  readonly offset: number;
  readonly total: number;
  /** The `before` of the pages on either side. The first page has none. */
  readonly newer?: number;
  readonly older?: number;
}

export interface LetterRow {
  readonly id: string;
  readonly time: string;
  readonly response: string;
  readonly eventId: string;
  readonly type: string;
  readonly subject?: string;
  readonly call?: string;
  readonly undo?: LetterUndo;
  readonly takenBySink: boolean;
}

/** A dead letter, with enough of its event to recognize that event after the letter is removed. */
export interface LetterTrace {
  readonly id: string;
  readonly subscription: ResourceName;
  readonly eventId: string;
  readonly source: string;
}

export interface LetterNewsRequest extends LetterTrace {
  /** From the last answer, so that no letter is read twice. */
  readonly readUpTo?: LetterNews["readUpTo"];
}

/** What has happened to a dead letter's event since the request before. */
export interface LetterNews {
  /** A sink has taken the letter itself. */
  readonly takenBySink: boolean;
  /** The id of the newest letter that the event has become since. */
  readonly successorId?: string;
  readonly successorUndo?: LetterUndo;
  readonly readUpTo: { readonly dead: number; readonly taken: number };
}

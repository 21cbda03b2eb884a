import type { FieldTest } from "@millrace/events";
import type {
  DeadReason,
  DeliveryOrigin,
  DeliverySpec,
  HistoryPolicy,
  Kind,
  Manifest,
  Resource,
  ResourceName,
  Stage,
  StatusRecord,
  SubscriptionKind,
  Suggestion,
} from "@millrace/model";

/** A resource as the control API shows it. */
export type Served<K extends Kind = Kind> = K extends Kind
  ? Resource<K> & {
      readonly metadata: { readonly resourceVersion: string };
      readonly status: StatusRecord<K>["status"];
    }
  : never;

/** Kubernetes' form for an error. */
export interface FailureStatus {
  readonly apiVersion: "v1";
  readonly kind: "Status";
  readonly status: "Failure";
  readonly code: number;
  readonly reason: string;
  readonly message: string;
  readonly details?: { readonly causes: readonly Cause[] };
}

export interface Cause {
  readonly message: string;
  readonly field: string;
  /** The position of the manifest in the request, and the path to the field in it. */
  readonly index: number;
  readonly path: readonly (string | number)[];
}

export interface ApplyRequest {
  readonly manifests: readonly Manifest[];
  readonly dryRun?: boolean;
  /** For a dry run: what the client means to delete afterwards, so that nothing resolves to it. */
  readonly pruned?: readonly ResourceName[];
}

export interface Applied extends ResourceName {
  readonly action: "created" | "configured" | "unchanged";
  /** Filled in by a dry run. */
  readonly changes: readonly FieldChange[];
  /** From a dry run: its references that would not resolve. An earlier gateway leaves it unset. */
  readonly unresolved?: readonly Pick<Cause, "path" | "message">[];
}

export interface FieldChange {
  readonly field: string;
  readonly before?: unknown;
  readonly after?: unknown;
}

/** A resource whose latest change is not in effect yet. */
export interface Pending extends ResourceName {
  readonly message: string;
  readonly suggestion?: Suggestion;
}

/** Unset fields select everything. */
export type Scope = Partial<ResourceName>;

export interface Summary {
  readonly resource: Served;
  /** Events that are accepted and not yet acknowledged, apart from the scheduled ones. */
  readonly backlog: number;
  /** Events that a step holds on purpose. Unset where no step waits. */
  readonly scheduled?: number;
  /** For one Trigger: its Broker's events that may yet be routed to it. */
  readonly unrouted?: number;
  readonly deadLetters: number;
  /** The pauses that hold any of its events. */
  readonly pauses: readonly PauseReport[];
}

/** A resource, or with `step` a part of a flow. */
export interface Target extends ResourceName {
  /** A step's or branch's name or index. */
  readonly step?: string;
}

/** A pause, named by the target that must be resumed to end it. */
export interface PauseReport extends Target {
  readonly since: string;
}

export interface Description extends Summary {
  /** A flow's stages, a Channel's Subscriptions, or a Subscription itself. */
  readonly subscriptions: readonly SubscriptionReport[];
  /** What is kept of its finished events. Unset for a kind that holds no events. */
  readonly history?: HistoryPolicy & { readonly off?: string };
}

export interface SubscriptionReport extends Summary {
  readonly resource: Served<SubscriptionKind>;
  readonly stage?: Pick<Stage, "role" | "index" | "label" | "feeds" | "former">;
  /** The part of the backlog that is in a call or waits for a retry. */
  readonly inProgress: number;
  /** Dead letters that the sink has still to take. */
  readonly awaitingSink: number;
  readonly delivery: DeliverySpec;
  readonly origins: Readonly<Partial<Record<keyof DeliverySpec, DeliveryOrigin>>>;
  /** The calls that an event gets if all of them fail. */
  readonly attempts: number;
  /** How long an event that always fails is retried, calls apart. */
  readonly givesUpAfterMs: number;
  readonly lastDeadLetter?: DeadLetter;
  /** The events that wait for a retry: how many, and the one that is due first. */
  readonly retrying?: { readonly count: number; readonly next: RetryReport & RunLink };
}

/** An event that waits for a retry. */
export interface RetryReport {
  /** The attempts that have failed. */
  readonly attempts: number;
  /** A few words, such as "503" or "timeout". */
  readonly lastError?: string;
  readonly nextAttempt: string;
}

/** An event that a step holds on purpose. */
export interface ScheduleReport {
  /** When it goes on, or for a `waitFor` when that times out. */
  readonly due: string;
  /** For a `waitFor`: the event that would end the wait, as in `order.approved from broker/office`. */
  readonly awaits?: string;
  /** For a `waitFor`: the start of the key that the awaited event must have. */
  readonly key?: string;
}

export interface RunLink {
  /** The id of the event's run. Dead letters of the first release have none. */
  readonly run?: string;
}

export interface PauseRequest extends Target {
  readonly paused: boolean;
}

export interface PauseResult {
  readonly changed: boolean;
  /** After a resume, a Channel's Subscriptions that were paused on their own. */
  readonly stillPaused: readonly ResourceName[];
  /** Whether a restore still holds all deliveries. */
  readonly isHeldByRestore?: boolean;
}

/** A letter must pass every field that is set, and every test in `where`. */
export interface LetterSelection extends Scope {
  readonly step?: string;
  /** Only the letters of Brokers themselves, and none of their Triggers'. */
  readonly unroutable?: boolean;
  readonly ids?: readonly string[];
  readonly where?: readonly FieldTest[];
  readonly reasons?: readonly DeadReason[];
  readonly codes?: readonly number[];
  /** Responses. A letter passes if its own is one of them, but for ids and numbers. */
  readonly causes?: readonly string[];
  /** The earliest time of failure, in RFC 3339. */
  readonly since?: string;
  /** The highest id that passes. A dry run's keeps out the letters that came after it. */
  readonly lastId?: number;
  /** Takes the newest of those that pass. */
  readonly limit?: number;
}

export interface LetterCommand extends LetterSelection {
  readonly dryRun?: boolean;
}

export interface ReplayCommand extends LetterCommand {
  /** New data for the one letter in `ids`, in base64. */
  readonly data?: string;
}

/** What delivers an event, and its place in its flow if it has one. */
export interface Place {
  readonly namespace: string;
  readonly kind: Kind;
  /** The name of that resource, whatever its kind. */
  readonly subscription: string;
  readonly flow?: string;
  readonly step?: string;
}

export interface DeadLetter extends Place, RunLink {
  readonly id: string;
  readonly reason: string;
  readonly code: number;
  readonly attempts: number;
  readonly time: string;
  readonly destination: string;
  /** The start of the last response, or what went wrong if there was none. */
  readonly response: string;
  /**
   * What a step with `request` sent, without credentials: the method and URL, the headers, an empty
   * line and the start of the body.
   */
  readonly request?: string;
  /** In a step that makes several calls, the one that failed: `fraud`, `item 3` or `undo charge`. */
  readonly call?: string;
  /** Set if the run had finished calls that have an `undo`. */
  readonly undo?: LetterUndo;
  readonly takenBySink: boolean;
  /** The event in JSON format. It is text, since parsing it could round its numbers. */
  readonly eventJson: string;
}

/**
 * - `possible`: nothing has been undone, and `dead undo` or `dead replay` may be used.
 * - `unknown`: the same, but it is not known whether the failed call took effect.
 * - `undone`: the finished calls have been undone, and the letter cannot be replayed.
 * - `failed`: this is the letter of an undo that failed or was cancelled. A replay tries it again.
 */
export type LetterUndo = "possible" | "unknown" | "undone" | "failed";

export interface LetterCommandResult {
  readonly done: number;
  /** Those among `done` that a sink had taken. A gateway of the first release does not say. */
  readonly takenBySink?: number;
  /** Those among `done` whose failed call may have taken effect. Unset for none. */
  readonly unknownOutcome?: number;
  /** Letters that were left as they are, grouped by the reason. */
  readonly left: readonly { readonly count: number; readonly cause: string }[];
  /** The highest id among them all, or 0. */
  readonly lastId: number;
}

export interface EventQuery extends Target {
  readonly where: readonly FieldTest[];
}

/** One event at one place. */
export interface Finding extends Place, RunLink {
  readonly id: string;
  readonly source: string;
  readonly type: string;
  readonly subject?: string;
  /**
   * `inProgress` is in a call or due for a retry. `uncertain` is either that or already
   * acknowledged, where JetStream cannot tell which.
   */
  readonly state: "waiting" | "inProgress" | "uncertain" | "scheduled" | "dead";
  readonly retry?: RetryReport;
  readonly schedule?: ScheduleReport;
  readonly deadLetter?: LetterStub;
}

export type LetterStub = Pick<DeadLetter, "id" | "reason" | "code" | "undo">;

/** One event in a tail. It has no place if it is for all the subscribers of a Channel. */
export interface Sighting extends Partial<Place>, RunLink {
  readonly time: string;
  readonly state: "accepted" | "replayed" | "dead";
  readonly deadLetter?: LetterStub;
  readonly eventJson: string;
}

export type TailNews =
  /** The first. With no `readers`, a Channel stores nothing, so there is nothing to see. */
  | { readonly kind: "listening"; readonly readers: number }
  | { readonly kind: "sighting"; readonly sighting: Sighting }
  /** The client read too slowly for these. */
  | { readonly kind: "missed"; readonly count: number }
  /** The gateway lost NATS for a while, and cannot tell what it missed. */
  | { readonly kind: "reconnected" };

/** How many messages a long request has processed. `total` is the count at its start. */
export interface Progress {
  readonly done: number;
  readonly total: number;
}

/** Long answers come as lines of JSON. One that lacks a `result` line was cut short. */
export type Line<Item, Result> =
  | { readonly item: Item }
  | { readonly progress: Progress }
  | { readonly result: Result }
  | { readonly failure: FailureStatus };

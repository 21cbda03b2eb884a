import type {
  DeliveryOrigin,
  DeliverySpec,
  Kind,
  Manifest,
  Resource,
  ResourceName,
  Stage,
  StatusRecord,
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
}

export interface Applied extends ResourceName {
  readonly action: "created" | "configured" | "unchanged";
  /** Filled in by a dry run. */
  readonly changes: readonly FieldChange[];
}

export interface FieldChange {
  readonly field: string;
  readonly before?: unknown;
  readonly after?: unknown;
}

/** A resource whose latest change is not in effect yet. */
export interface Pending extends ResourceName {
  readonly message: string;
}

/** Unset fields select everything. */
export type Scope = Partial<ResourceName>;

export interface Summary {
  readonly resource: Served;
  /** Events accepted and not yet settled. */
  readonly backlog: number;
  readonly deadLetters: number;
}

export interface Description extends Summary {
  /** A flow's stages, a Channel's Subscriptions, or a Subscription itself. */
  readonly subscriptions: readonly SubscriptionReport[];
}

export interface SubscriptionReport extends Summary {
  readonly resource: Served<"Subscription">;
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
}

export interface PauseRequest extends ResourceName {
  /** A step's or branch's name or index. */
  readonly step?: string;
  readonly paused: boolean;
}

export interface PauseResult {
  readonly changed: boolean;
  /** After a resume, a Channel's Subscriptions that were paused on their own. */
  readonly stillPaused: readonly ResourceName[];
}

export interface LetterSelection extends Scope {
  readonly ids?: readonly string[];
  /** Takes the newest. */
  readonly limit?: number;
}

export interface DeadLetter {
  readonly id: string;
  readonly namespace: string;
  readonly subscription: string;
  readonly flow?: string;
  readonly step?: string;
  readonly reason: string;
  readonly code: number;
  readonly attempts: number;
  readonly time: string;
  readonly destination: string;
  /** The start of the last response, or what went wrong if there was none. */
  readonly response: string;
  readonly takenBySink: boolean;
  /** The event in JSON format. It is text, since parsing it could round its numbers. */
  readonly eventJson: string;
}

export interface LetterTally {
  readonly done: number;
  /** Letters that were left as they are, grouped by the reason. */
  readonly left: readonly { readonly count: number; readonly cause: string }[];
}

/** Long answers come as lines of JSON. One that lacks a `result` line was cut short. */
export type Line<Item, Result> =
  { readonly item: Item } | { readonly result: Result } | { readonly failure: FailureStatus };

/// <reference lib="es2022" preserve="true" />

declare global {
  // These merge with Node's or the DOM's, and let a project that has neither pass its checks.
  interface AbortSignal {}
  interface URL {}
}

/**
 * What the commands do. A `target` is spelled as on the command line: `"sequence/orders"`. Methods
 * need no `this`, so they can be passed around. An option may be `undefined`, but never `null`.
 */
export interface Client {
  /** Checks all the manifests, then stores them. By default it waits until they are in effect. */
  readonly apply: (
    manifests: Manifests | readonly Manifests[],
    options?: ApplyOptions,
  ) => Promise<ApplyResult>;

  /** Resolves to `undefined` if there is no such resource. */
  readonly get: (target: string) => Promise<Resource | undefined>;

  /** The namespace's resources, or those of one kind, such as `"sequences"`. */
  readonly list: (kind?: string) => Promise<Resource[]>;

  /** A resource with the state and the policy of each of its steps. */
  readonly describe: (target: string) => Promise<Description>;

  /** Waits until a resource is Ready, or has no events left to deliver. */
  readonly wait: (
    target: string,
    state: "ready" | "drained",
    options?: WaitOptions,
  ) => Promise<void>;

  /** Resolves once it is gone. Its dead letters stay. */
  readonly delete: (target: string, options?: DeleteOptions) => Promise<void>;

  /** Resolves to the event, with its id, once it is stored. */
  readonly send: (target: string, event: NewEvent, options?: SendOptions) => Promise<SentEvent>;

  /** Signs a request as a WebhookSource's provider would, and resolves once it is stored. */
  readonly sendWebhook: (target: string, webhook: NewWebhook) => Promise<WebhookResult>;

  /** Holds deliveries. Events are still accepted, and wait. */
  readonly pause: (target: string, options?: StepOptions) => Promise<void>;

  readonly resume: (target: string, options?: StepOptions) => Promise<void>;

  /** Each place at which a matching event waits or is dead. `history` has delivered ones too. */
  readonly find: (target: string, options: FindOptions) => Promise<Finding[]>;

  /**
   * A live view that consumes nothing. It resolves once it is listening, so it shows what is sent
   * after that. It ends when the loop is left, or `signal` is aborted.
   */
  readonly tail: (target: string, options?: TailOptions) => Promise<AsyncIterable<Sighting>>;

  /** Without a `limit`, the newest 1,000 of those that match. */
  readonly deadLetters: (filter?: DeadLetterFilter) => Promise<DeadLetterList>;

  /** Sends dead letters back to the step that failed them. Those that cannot go are `kept`. */
  readonly replay: (choice: ReplayChoice) => Promise<ReplayResult>;

  /** Removes dead letters for good. */
  readonly purge: (choice: DeadLetterChoice) => Promise<PurgeResult>;

  /** Runs, whether they have ended or not. Without a `limit`, the newest 20 of those that match. */
  readonly history: (filter?: RunFilter) => Promise<RunList>;

  /** All that has happened in one run, in whatever namespace. */
  readonly timeline: (run: string) => Promise<Timeline>;

  /** Sends delivered events again, to one Subscription, Trigger or step, under new keys. */
  readonly resend: (target: string, options: ResendOptions) => Promise<ResendResult>;

  /** Makes events that wait for a retry due now. */
  readonly retry: (target: string, options?: WaitingOptions) => Promise<RetryResult>;

  /** Turns waiting events into dead letters. It needs `where` or `run`. */
  readonly cancel: (target: string, options: WaitingOptions) => Promise<CancelResult>;

  /** Removes runs for good, wherever they are. Unlike the command, it does not ask first. */
  readonly erase: (choice: EraseChoice) => Promise<EraseResult>;
}

export interface ClientOptions {
  /** By default `MILLRACE_SERVER`, or else `http://127.0.0.1:7070`. */
  readonly server?: string | undefined;
  /** By default `default`. */
  readonly namespace?: string | undefined;
  /** By default `MILLRACE_ADMIN_TOKEN`. */
  readonly adminToken?: string | undefined;
  /** For `send`. By default `MILLRACE_PUBLISH_TOKEN`, or else the admin token. */
  readonly publishToken?: string | undefined;
}

export interface WaitOptions {
  /** By default 60,000. */
  readonly timeoutMs?: number | undefined;
}

export interface StepOptions {
  /** Only this step or branch of a flow, by its name or index. */
  readonly step?: string | number | undefined;
}

/** A file or a folder of them, YAML text, or manifests as objects. */
export type Manifests =
  | { readonly file: string | URL; readonly recursive?: boolean | undefined }
  | { readonly yaml: string }
  | { readonly objects: readonly object[] };

export interface ApplyOptions extends WaitOptions {
  /** With `false`, it resolves as soon as they are stored. */
  readonly wait?: boolean | undefined;
  /** Says what would change, and changes nothing. */
  readonly dryRun?: boolean | undefined;
}

export interface ApplyResult {
  readonly resources: readonly Applied[];
  /** What the command would print without failing, such as a kind that was skipped. */
  readonly warnings: readonly Diagnostic[];
}

export interface Applied {
  readonly target: string;
  readonly namespace: string;
  /** More may be added. */
  readonly action: "created" | "configured" | "unchanged";
}

/** Something wrong with a manifest, and where. Lines and columns count from 1. */
export interface Diagnostic {
  /** A path, `<yaml>` or `<objects[N]>`. An object's lines are those of its JSON, indented by 2. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly message: string;
}

export interface DeleteOptions extends WaitOptions {
  /** Discards events that are not yet delivered. Without it, they make `delete` fail. */
  readonly force?: boolean | undefined;
}

export interface Resource {
  readonly target: string;
  readonly namespace: string;
  readonly ready: boolean;
  /** Whether a pause holds any of its events. */
  readonly paused: boolean;
  /** For people: why it is not Ready or not delivering, and what to do. Empty if all is well. */
  readonly notes: readonly string[];
  /** Events that are accepted and not yet acknowledged. */
  readonly backlog: number;
  readonly deadLetters: number;
  /** On a Trigger, once a `jsonata` filter has failed. Each such event counted as no match. */
  readonly filterErrors?: FilterErrors | undefined;
  /** On a WebhookSource, once it has refused a request. */
  readonly refusals?: Refusals | undefined;
  /** The whole resource, as the control API serves it. */
  readonly object: {
    readonly apiVersion: string;
    readonly kind: string;
    readonly metadata: Fields;
    readonly spec: Fields;
    readonly status: Fields;
  };
}

export type Fields = Readonly<Record<string, unknown>>;

export interface FilterErrors {
  readonly count: number;
  readonly lastTime: Date;
  readonly lastMessage: string;
}

export interface Refusals {
  /** By cause, such as `signature`. */
  readonly counts: Readonly<Record<string, number>>;
  /** Newest first. */
  readonly latest: readonly {
    readonly time: Date;
    readonly cause: string;
    readonly message: string;
  }[];
}

export interface Description extends Resource {
  /** A flow's steps, a source's sink, or the Subscriptions or Triggers that read a Channel or a Broker. */
  readonly steps: readonly Step[];
  /** Absent for a kind that holds no events. */
  readonly history?: HistoryPolicy | undefined;
}

/** What is kept of delivered events. */
export interface HistoryPolicy {
  readonly keepMs: number;
  /** The paths in the data that can be looked up quickly, as `id` and `subject` always can. */
  readonly index: readonly string[];
  /** For people: why nothing is kept. */
  readonly off?: string | undefined;
}

/** One Subscription or Trigger. */
export interface Step extends Resource {
  /** In a flow: the name of its step or branch, or else the index. */
  readonly step?: string | undefined;
  /** The policy in effect, with the fields of a manifest's `delivery`. */
  readonly delivery: Fields;
  /** How long an event that always fails is retried, the calls' own time apart. */
  readonly givesUpAfterMs: number;
  /** The events that wait for a retry: how many, and the one that is due first. */
  readonly retrying?: { readonly count: number; readonly next: Retry & RunLink } | undefined;
}

/** An event's wait for a retry. */
export interface Retry {
  /** The attempts that have failed. */
  readonly attempts: number;
  /** A few words, such as `503` or `timeout`. */
  readonly lastError?: string | undefined;
  readonly nextAttempt: Date;
}

export interface RunLink {
  /** The id of the event's run, for `timeline`. It is absent if that is not known. */
  readonly run?: string | undefined;
}

/** A CloudEvent to be sent. Any other key is an extension: a string, an integer or a boolean. */
export interface NewEvent {
  readonly type: string;
  /** By default a random UUID. */
  readonly id?: string | undefined;
  /** By default `millrace/client`. */
  readonly source?: string | undefined;
  readonly subject?: string | undefined;
  /** In RFC 3339. By default now. */
  readonly time?: string | undefined;
  readonly dataschema?: string | undefined;
  /** By default `application/json`, or `application/octet-stream` for a `Uint8Array`. */
  readonly datacontenttype?: string | undefined;
  /**
   * A `Uint8Array` is sent as it is, and so is a string under a content type that is not JSON.
   * Anything else is sent as JSON, in which a `bigint` is a number with all its digits.
   */
  readonly data?: unknown;
  readonly [extension: string]: unknown;
}

export interface CloudEvent extends NewEvent {
  readonly specversion: string;
  readonly id: string;
  readonly source: string;
  /**
   * JSON is parsed, and an integer that a `number` cannot hold safely becomes a `bigint`. Text is a
   * string. Anything else, broken JSON too, is a `Uint8Array`.
   */
  readonly data?: unknown;
  /** The data, unparsed. It is not enumerable, so copies and comparisons leave it out. */
  readonly dataBytes?: Uint8Array | undefined;
}

export interface SentEvent extends CloudEvent {
  /**
   * The id of its run. Like `dataBytes`, it is not enumerable. An event with an extension of this
   * name keeps that here instead.
   */
  readonly run?: string | undefined;
}

export interface SendOptions {
  /** A resend with the same key is dropped, within the mesh's `--dedupe-window`. */
  readonly idempotencyKey?: string | undefined;
}

/** A provider's request, to test a WebhookSource with. */
export interface NewWebhook {
  /** The body. It is written as an event's `data` is. */
  readonly data: unknown;
  /** By default `application/json`, or `application/octet-stream` for a `Uint8Array`. */
  readonly contentType?: string | undefined;
  /** GitHub's event, such as `push`, or Shopify's topic. Other providers have none in a header. */
  readonly type?: string | undefined;
  /** The delivery id, by default a random UUID. Stripe and Slack have theirs in the body instead. */
  readonly id?: string | undefined;
  /** The text of the secret to sign with. */
  readonly secret?: string | undefined;
  /** Or else a folder that holds the source's secret. On a test's mesh, by default its `--secrets`. */
  readonly secrets?: string | undefined;
}

export interface WebhookResult extends RunLink {
  /** The request's delivery id, if it had one. It is the event's too, unless a template sets that. */
  readonly id: string | undefined;
  /** Whether it was dropped, because the source has had this delivery before. */
  readonly duplicate: boolean;
}

/** Events must have each value. A key is an attribute or `data.PATH`: `{ "data.order.id": 42 }`. */
export type Where = Readonly<Record<string, string | number | bigint | boolean>>;

export interface FindOptions extends StepOptions {
  readonly where: Where;
}

export interface Place {
  /** The Subscription or Trigger that delivers the event, or the Broker that routes it. */
  readonly target: string;
  readonly namespace: string;
  /** The flow that this is part of, as a target. */
  readonly flow?: string | undefined;
  /** In a flow: the name of the step or branch, or else the index. */
  readonly step?: string | undefined;
}

export interface Finding extends Place, RunLink {
  readonly event: { readonly id: string; readonly source: string; readonly type: string };
  /**
   * `inProgress` is in a call or due for a retry. `uncertain` is that or already delivered, on a
   * Channel with several readers. More states may be added.
   */
  readonly state: "waiting" | "inProgress" | "uncertain" | "dead";
  readonly retry?: Retry | undefined;
  readonly deadLetterId?: string | undefined;
}

export interface TailOptions extends StepOptions {
  readonly where?: Where | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Called when events were missed: read too slowly, or, with no count, during an outage. */
  readonly onMissed?: ((count: number | undefined) => void) | undefined;
}

/** An event as it is stored. One that is for all who read a Channel has no place. */
export interface Sighting extends Partial<Place>, RunLink {
  readonly event: CloudEvent;
  /** More states may be added. */
  readonly state: "accepted" | "replayed" | "dead";
  readonly time: Date;
  readonly deadLetterId?: string | undefined;
}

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

export interface PurgeResult {
  /** How many were removed, or in a dry run would be. */
  readonly purged: number;
}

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
  /** `stopped` means that a next step needed a reply, and none came. More may be added. */
  readonly outcome: "delivered" | "skipped" | "stopped" | "retried" | "dead";
  /** Why it failed, in the words of a dead letter's `reason`. */
  readonly reason?: string | undefined;
  /** The start of a failure's response, or what went wrong if there was none. */
  readonly response?: string | undefined;
}

/** One stored event of a run, at one Subscription, Trigger, step or Broker. */
export interface Delivery extends Place {
  /** How the event came to be there. More ways may be added. */
  readonly via: "accepted" | "passedOn" | "replay" | "resend";
  readonly stored: Date;
  /** The event as it entered. Absent if that is no longer kept. */
  readonly event?: CloudEvent | undefined;
  /** `finished` is all that is known if its attempts' records are lost. More may be added. */
  readonly state:
    | "waiting"
    | "inProgress"
    | "retrying"
    | "finished"
    | Exclude<Attempt["outcome"], "retried">;
  readonly paused: boolean;
  readonly attempts: readonly Attempt[];
  readonly retry?: Retry | undefined;
  /** For a Broker that has routed the event: the Triggers that matched, as targets. */
  readonly matched?: readonly string[] | undefined;
  /** `gone` is a letter that was purged, or has expired after a sink took it. */
  readonly deadLetter?:
    | { readonly id: string; readonly state: "stored" | "replayed" | "gone" }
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

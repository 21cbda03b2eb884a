/// <reference lib="es2022" preserve="true" />

import type { AuditFilter, AuditList } from "./audit-types.ts";
import type {
  DeadLetterChoice,
  DeadLetterFilter,
  DeadLetterList,
  PurgeResult,
  ReplayChoice,
  ReplayResult,
  UndoResult,
} from "./dead-letter-types.ts";
import type {
  FindOptions,
  Finding,
  NewEvent,
  NewWebhook,
  SendOptions,
  SentEvent,
  Sighting,
  StepOptions,
  TailOptions,
  WebhookResult,
} from "./event-types.ts";
import type {
  CancelResult,
  EraseChoice,
  EraseResult,
  ResendOptions,
  ResendResult,
  RetryResult,
  RunFilter,
  RunList,
  Timeline,
  WaitingOptions,
} from "./history-types.ts";
import type {
  ApplyOptions,
  ApplyResult,
  DeleteOptions,
  DeleteResult,
  Description,
  Manifests,
  Resource,
  WaitOptions,
} from "./resource-types.ts";

export type * from "./audit-types.ts";
export type * from "./dead-letter-types.ts";
export type * from "./event-types.ts";
export type * from "./history-types.ts";
export type * from "./resource-types.ts";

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

  /** Waits until a resource is Ready, or has no events left to deliver but scheduled ones. */
  readonly wait: (
    target: string,
    state: "ready" | "drained",
    options?: WaitOptions,
  ) => Promise<void>;

  readonly delete: {
    /** Deletes all that the manifests define, or nothing if any of it has undelivered events. */
    (manifests: Manifests | readonly Manifests[], options?: DeleteOptions): Promise<DeleteResult>;
    /** Resolves once it is gone. Its dead letters stay. */
    (target: string, options?: DeleteOptions): Promise<void>;
  };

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

  /**
   * Starts to undo the finished calls of dead letters' runs. Each comes back as a new letter whose
   * `undo` is `"undone"`. Those that have nothing to undo are `kept`.
   */
  readonly undo: (choice: DeadLetterChoice) => Promise<UndoResult>;

  /** Removes dead letters for good. */
  readonly purge: (choice: DeadLetterChoice) => Promise<PurgeResult>;

  /** Runs, whether they have ended or not. Without a `limit`, the newest 20 of those that match. */
  readonly history: (filter?: RunFilter) => Promise<RunList>;

  /** All that has happened in one run, in whatever namespace. */
  readonly timeline: (run: string) => Promise<Timeline>;

  /** Sends delivered events again, to one Subscription, Trigger or step, under new keys. */
  readonly resend: (target: string, options: ResendOptions) => Promise<ResendResult>;

  /**
   * Makes events due now that wait for a retry, a `delay` or an `until`. It times out a `waitFor`
   * only if `step` names that.
   */
  readonly retry: (target: string, options?: WaitingOptions) => Promise<RetryResult>;

  /** Turns waiting or scheduled events into dead letters. It needs `where` or `run`. */
  readonly cancel: (target: string, options: WaitingOptions) => Promise<CancelResult>;

  /** Removes runs for good, wherever they are. Unlike the command, it does not ask first. */
  readonly erase: (choice: EraseChoice) => Promise<EraseResult>;

  /** Who changed what, and who was refused, in every namespace that the token may read. */
  readonly audit: (filter?: AuditFilter) => Promise<AuditList>;

  /** Copies the whole mesh to a file, whatever the client's namespace. Deliveries wait meanwhile. */
  readonly backup: (file: string) => Promise<BackupResult>;

  /** Ends the hold that a restore has left on the whole mesh. Other pauses stay. */
  readonly resumeAll: () => Promise<void>;
}

export interface BackupResult {
  /** When the copy began, in RFC 3339. */
  readonly time: string;
  readonly resources: number;
  /** An event counts once for each Subscription or Trigger that has not finished it. */
  readonly unfinished: number;
  readonly deadLetters: number;
  /** The size of the file. */
  readonly bytes: number;
}

export interface ClientOptions {
  /** By default `MILLRACE_SERVER`, or else `http://127.0.0.1:7070`. */
  readonly server?: string | undefined;
  /** By default `default`. */
  readonly namespace?: string | undefined;
  /** A token of any role, for every request. With it, no token is read from the environment. */
  readonly token?: string | undefined;
  /** By default `token`, or else `MILLRACE_TOKEN`, or else `MILLRACE_ADMIN_TOKEN`. */
  readonly adminToken?: string | undefined;
  /** For `send`. By default `token`, or else `MILLRACE_PUBLISH_TOKEN`, or else the admin token. */
  readonly publishToken?: string | undefined;
}

import type { Retry, RunLink } from "./event-types.ts";

export interface WaitOptions {
  /** By default 60,000. */
  readonly timeoutMs?: number | undefined;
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
  /** Fails, and stores nothing, on a warning, a skipped kind or a reference that does not resolve. */
  readonly strict?: boolean | undefined;
  /**
   * A label selector, such as `"app=shop"`. Once the manifests are in effect, whatever `wait` says,
   * the resources that match it and are not among them are deleted.
   */
  readonly prune?: string | undefined;
  /** Lets `prune` discard events that are not yet delivered. */
  readonly force?: boolean | undefined;
}

export interface ApplyResult {
  readonly resources: readonly Applied[];
  /** What the command would print without failing, such as a kind that was skipped. */
  readonly warnings: readonly Diagnostic[];
  /** With `prune`: what was deleted, or in a dry run would be. */
  readonly pruned?: DeleteResult | undefined;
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

export interface DeleteResult {
  /** In the order of deletion. What was gone already is left out. */
  readonly deleted: readonly Deleted[];
  /** For people: what still refers to a deleted resource, and so holds its events. */
  readonly warnings: readonly string[];
}

export interface Deleted {
  readonly target: string;
  readonly namespace: string;
}

export interface Resource {
  readonly target: string;
  readonly namespace: string;
  readonly ready: boolean;
  /** Whether a pause holds any of its events. */
  readonly paused: boolean;
  /** For people: why it is not Ready or not delivering, and what to do. Empty if all is well. */
  readonly notes: readonly string[];
  /** Events that are accepted and not yet acknowledged, apart from the scheduled ones. */
  readonly backlog: number;
  /** Events that a `delay`, `until` or `waitFor` holds on purpose. Absent where no step waits. */
  readonly scheduled?: number | undefined;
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

/// <reference lib="esnext.disposable" preserve="true" />

import type { Client, CloudEvent, NewEvent, StepOptions, Where } from "./client-types.ts";

export interface MeshOptions {
  /** The one that its methods work in. By default `default`. */
  readonly namespace?: string | undefined;
  /** More flags for `millrace up`, such as `["--secrets", "test/secrets"]`. */
  readonly flags?: readonly string[] | undefined;
  /** How long it may take to start. By default 120,000, since it may have to fetch nats-server. */
  readonly timeoutMs?: number | undefined;
}

/** A running Millrace, with the methods of a client. */
export interface Mesh extends Client, AsyncDisposable {
  /** The gateway's address. */
  readonly url: string;
  readonly natsUrl: string;

  /**
   * Starts a service that stands in for the Endpoint `name`, or `NAMESPACE/NAME`. Like `--endpoint`,
   * it wins over the manifests' URL, whichever comes first. With no handler it answers 202.
   */
  readonly service: (name: string, handler?: Handler) => Promise<Service>;

  /** Like `service`, for an API that gets plain HTTP requests, as from a step with `request`. */
  readonly api: (name: string, handler?: ApiHandler) => Promise<Api>;

  /**
   * Ends the waits of a flow's scheduled events as if their time had come: a `delay` or an `until`
   * passes, and a `waitFor` times out. It first lets the flow drain, so it can follow a `send` at
   * once. Each event is taken past one wait.
   */
  readonly endWaits: (target: string, options?: EndWaitsOptions) => Promise<EndWaitsResult>;

  /** What the mesh has logged lately. */
  readonly log: () => string;

  /** Stops the mesh and its services, and removes its data. It is safe to call again. */
  readonly stop: () => Promise<void>;
}

/** An event must pass all that is set. */
export interface EndWaitsOptions extends StepOptions {
  readonly run?: string | undefined;
  readonly where?: Where | undefined;
  /** How long the flow may take to drain. By default 10,000. */
  readonly timeoutMs?: number | undefined;
}

export interface EndWaitsResult {
  /** How many events had their waits ended. */
  readonly ended: number;
}

export interface Service {
  /** For a manifest that calls a `uri` rather than a `ref`. */
  readonly url: string;
  /** Each event that has reached it, retries included. */
  readonly events: readonly CloudEvent[];
  /**
   * The first event that no earlier call has taken, as soon as there is one. After `timeoutMs`, by
   * default 10,000, it fails and says where events are held or dead.
   */
  readonly next: (options?: { readonly timeoutMs?: number | undefined }) => Promise<CloudEvent>;
}

/** What it throws is answered with a 500. */
export type Handler = (event: CloudEvent, call: Call) => Answer | Promise<Answer>;

export interface Call {
  /** With the query, if there is one. */
  readonly path: string;
  /** Their names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
}

/** An event is a reply, and nothing is a 202. */
export type Answer = NewEvent | PlainAnswer | void;

export interface PlainAnswer {
  readonly status: number;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** Text, bytes, or else sent as JSON. */
  readonly body?: unknown;
}

export interface Api {
  /** For a manifest that calls a `uri` rather than a `ref`. */
  readonly url: string;
  /** Each request that has reached it, retries included. */
  readonly requests: readonly ApiRequest[];
  /** Takes the requests one at a time, as a service's `next` takes events. */
  readonly next: (options?: { readonly timeoutMs?: number | undefined }) => Promise<ApiRequest>;
}

/** Nothing is a 202. What it throws is answered with a 500. */
export type ApiHandler = (request: ApiRequest) => PlainAnswer | void | Promise<PlainAnswer | void>;

export interface ApiRequest {
  readonly method: string;
  /** Without the query, and percent-encoded as it was sent. */
  readonly path: string;
  readonly query: Readonly<Record<string, string>>;
  /** Their names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  /** A form is an object of strings, and anything else is read as an event's `data` is. */
  readonly body?: unknown;
  /** The body, unparsed. It is not enumerable, so copies and comparisons leave it out. */
  readonly bodyBytes: Uint8Array;
}

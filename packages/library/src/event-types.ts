export interface StepOptions {
  /** Only this step or branch of a flow, by its name or index. */
  readonly step?: string | number | undefined;
}

/** An event's wait for a retry. */
export interface Retry {
  /** The attempts that have failed. */
  readonly attempts: number;
  /** A few words, such as `503` or `timeout`. */
  readonly lastError?: string | undefined;
  readonly nextAttempt: Date;
}

/** An event's wait at a `delay`, `until` or `waitFor` step. */
export interface Schedule {
  /** When it goes on, or for a `waitFor` when that times out. */
  readonly due: Date;
  /** For a `waitFor`, and for people: such as `order.approved from broker/office`. */
  readonly awaits?: string | undefined;
  /** For a `waitFor`: the key that the awaited event must have. A long one is cut short. */
  readonly key?: string | undefined;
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
   * Channel with several readers. `scheduled` is held on purpose. More states may be added.
   */
  readonly state: "waiting" | "inProgress" | "uncertain" | "scheduled" | "dead";
  readonly retry?: Retry | undefined;
  readonly schedule?: Schedule | undefined;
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

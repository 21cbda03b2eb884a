/** The parts of a spec that many kinds share: where events go, and how they are delivered. */

/** Without a `kind` it names a Service, which is looked up as an Endpoint. */
export interface Reference {
  readonly apiVersion?: string;
  /** A kind that accepts events. So does EventTransform. Any other, such as "Service", stands for an Endpoint. */
  readonly kind?: string;
  readonly name: string;
  readonly namespace?: string;
}

/** Has `ref`, `uri` or both. A lone `uri` is absolute, and one beside a `ref` is relative. */
export interface Destination {
  readonly ref?: Reference;
  readonly uri?: string;
  /** Authorities to trust beside the usual ones, as PEM. */
  readonly CACerts?: string;
}

export type OnNoReply = "stop" | "continue" | "wrap" | "fail";

/** The subscriber's statuses that are to count otherwise than Knative's table says. */
export type Statuses = Readonly<Partial<Record<"retry" | "fail" | "succeed", readonly number[]>>>;

/** Durations keep the spelling they were written in. */
export interface DeliverySpec {
  readonly retry?: number;
  readonly retryFor?: string;
  readonly backoffPolicy?: "exponential" | "linear";
  readonly backoffDelay?: string;
  readonly backoffMax?: string;
  readonly timeout?: string;
  readonly retryAfterMax?: string;
  readonly format?: "binary" | "json";
  readonly deadLetterSink?: Destination;
  readonly onNoReply?: OnNoReply;
  readonly statuses?: Statuses;
  readonly concurrency?: number;
  /** Calls per second. */
  readonly rateLimit?: number;
  readonly ordered?: boolean;
  /** Only on a Trigger or a Broker. */
  readonly maxBacklog?: number;
}

/** Where a delivery setting came from, as `describe` shows it. */
export type DeliveryOrigin =
  | "step"
  | "flow"
  | "channelTemplate"
  | "subscription"
  | "channel"
  | "trigger"
  | "broker"
  | "source"
  | "default";

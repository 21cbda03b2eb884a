interface Unsupported {
  /** Each kind with its group. References to these kinds are refused too. */
  readonly kinds: ReadonlyMap<string, string>;
  readonly deliveryFields: readonly string[];
  readonly destinationFields: readonly string[];
  readonly endpointFields: readonly string[];
  readonly uriSchemes: readonly string[];
}

/** Planned but not built. Accepting any of it would promise something that does not happen. */
export const UNSUPPORTED: Unsupported = {
  kinds: new Map([
    ["Broker", "eventing.knative.dev"],
    ["Trigger", "eventing.knative.dev"],
    ["PingSource", "sources.knative.dev"],
  ]),
  deliveryFields: ["retryFor", "onNoReply", "concurrency", "rateLimit", "ordered"],
  destinationFields: ["CACerts"],
  endpointFields: ["headers", "signingSecret"],
  uriSchemes: ["nats"],
};

export const NOT_SUPPORTED = "is not supported by this version of Millrace";

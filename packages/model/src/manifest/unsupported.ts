interface Unsupported {
  /** Each kind with its group. References to these kinds are refused too. */
  readonly kinds: ReadonlyMap<string, string>;
}

/** Planned but not built. Accepting any of it would promise something that does not happen. */
export const UNSUPPORTED: Unsupported = {
  kinds: new Map([["PingSource", "sources.knative.dev"]]),
};

export const NOT_SUPPORTED = "is not supported by this version of Millrace";

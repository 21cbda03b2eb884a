/** The `spec.history` of a flow, a Channel, a Broker or a source. */
export interface HistorySpec {
  /** A duration, which takes the place of `--history`. */
  readonly keep?: string;
  /** Paths in the data that can be looked up quickly, such as `data.order`. */
  readonly index?: readonly string[];
}

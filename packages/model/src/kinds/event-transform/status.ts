import type { Status } from "../../status/status.ts";

export interface EventTransformStatus extends Status {
  /** Added by the gateway. */
  readonly sinkUri?: string;
}

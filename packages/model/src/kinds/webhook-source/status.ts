import type { Refusals } from "../../status/activity.ts";
import type { Status } from "../../status/status.ts";

export interface WebhookSourceStatus extends Status {
  readonly sinkUri?: string;
  /** Added by the gateway. */
  readonly refusals?: Refusals;
}

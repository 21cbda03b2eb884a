import type { Status } from "../../status/status.ts";

export interface PingSourceStatus extends Status {
  readonly sinkUri?: string;
  readonly ceAttributes?: readonly { readonly type: string; readonly source: string }[];
  /** When the last tick that was stored was due. Added by the gateway. */
  readonly lastScheduleTime?: string;
}

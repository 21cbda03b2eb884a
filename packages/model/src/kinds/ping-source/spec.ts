import type { Destination } from "../../policy/spec.ts";
import type { Resource } from "../../resource/resource.ts";
import type { Status } from "../../status/status.ts";

export type PingSource = Resource<"PingSource">;

/** Has `data`, `dataBase64` or neither. */
export interface PingSourceSpec {
  readonly schedule: string;
  readonly timezone?: string;
  readonly contentType?: string;
  readonly data?: string;
  readonly dataBase64?: string;
  readonly ceOverrides?: { readonly extensions: Readonly<Record<string, string>> };
  readonly sink: Destination;
}

export interface PingSourceStatus extends Status {
  readonly sinkUri?: string;
  readonly ceAttributes?: readonly { readonly type: string; readonly source: string }[];
  /** When the last tick that was stored was due. Added by the gateway. */
  readonly lastScheduleTime?: string;
}

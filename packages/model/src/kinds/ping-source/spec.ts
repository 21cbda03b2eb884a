import type { Destination } from "../../policy/spec.ts";
import type { HistorySpec } from "../../resource/history-spec.ts";

/** Has `data`, `dataBase64` or neither. */
export interface PingSourceSpec {
  readonly schedule: string;
  readonly timezone?: string;
  readonly contentType?: string;
  readonly data?: string;
  readonly dataBase64?: string;
  readonly ceOverrides?: { readonly extensions: Readonly<Record<string, string>> };
  readonly sink: Destination;
  readonly history?: HistorySpec;
}

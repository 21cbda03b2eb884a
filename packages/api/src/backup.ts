import type { ResourceName } from "@millrace/model";

export type BackupPart =
  /** The next bytes of the file. */
  | { readonly kind: "bytes"; readonly base64: string }
  /** All bytes so far are void, and the file begins again. */
  | { readonly kind: "restart"; readonly cause: string };

export interface BackupContents {
  readonly time: string;
  /** Those that users have applied, without the children of flows. */
  readonly resources: number;
  /** An event counts once for each Subscription that has not finished it. */
  readonly unfinished: number;
  readonly deadLetters: number;
}

export interface ResumeAllResult {
  /** False if no restore was holding the mesh's deliveries. */
  readonly changed: boolean;
  /** What users have paused, in whole or in part. It stays so. */
  readonly stillPaused: readonly ResourceName[];
}

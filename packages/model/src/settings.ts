const KIB = 1024;
const MIB = 1024 * KIB;

/** What all services must agree on. The gateway stores it in the mesh. */
export interface Settings {
  readonly maxEventBytes: number;
  readonly maxAttributeBytes: number;
  readonly maxBatchEvents: number;
  readonly maxBatchBytes: number;
  readonly maxBacklog: number;
  readonly maxDeadLetters: number;
  readonly dedupeWindowMs: number;
  readonly streamReplicas: number;
}

export const DEFAULT_SETTINGS: Settings = {
  maxEventBytes: MIB,
  maxAttributeBytes: 32 * KIB,
  maxBatchEvents: 1_000,
  maxBatchBytes: 16 * MIB,
  maxBacklog: 1_000_000,
  maxDeadLetters: 1_000_000,
  dedupeWindowMs: 120_000,
  streamReplicas: 1,
};

export const KIB = 1024;
export const MIB = 1024 * KIB;

/** What all services must agree on. The gateway stores it in the mesh. */
export interface Settings {
  readonly maxEventBytes: number;
  readonly maxAttributeBytes: number;
  readonly maxBatchEvents: number;
  readonly maxBatchBytes: number;
  readonly maxBacklog: number;
  /** -1 for no limit. */
  readonly maxBacklogBytes: number;
  readonly maxSteps: number;
  readonly maxDeadLetters: number;
  readonly dedupeWindowMs: number;
  /** How long finished events and their attempts are kept. Zero keeps none. */
  readonly historyMs: number;
  readonly historyBytes: number;
  /** Why history is off, if NATS has no room for it. */
  readonly historyOff?: string;
  readonly streamReplicas: number;
  /** On unless false. It suits the disk of NATS, so it stays as it is until a gateway sets it. */
  readonly groupCommit?: boolean;
  /** Where a Service with no Endpoint is, such as `http://{name}:8080`. */
  readonly serviceUrl?: string;
}

/** An event that would be delivered more often than this is taken to be in a loop. */
export const LAST_HOP = 255;

export const DEFAULT_SETTINGS: Settings = {
  maxEventBytes: MIB,
  maxAttributeBytes: 32 * KIB,
  maxBatchEvents: 1_000,
  maxBatchBytes: 16 * MIB,
  maxBacklog: 1_000_000,
  maxBacklogBytes: -1,
  maxSteps: 100,
  maxDeadLetters: 1_000_000,
  dedupeWindowMs: 120_000,
  historyMs: 24 * 3_600_000,
  historyBytes: 1024 * MIB,
  streamReplicas: 1,
};

/** Not a setting of the mesh, since files are read by the command that is given them. */
export const MANIFEST_BYTES = 8 * MIB;

/** Not a setting of the mesh either, since it suits the speed of each machine. */
export const EXPRESSION_TIMEOUT_MS = 1_000;

export function fillServiceUrl(template: string, name: string, namespace: string): string {
  return template.replaceAll("{name}", name).replaceAll("{namespace}", namespace);
}

export interface AuditFilter {
  readonly since?: Date | undefined;
  /** Takes the newest this many. By default 1,000; `Infinity` takes all. */
  readonly limit?: number | undefined;
}

/** One request that changed something, or that was refused for its token's role. */
export interface AuditEntry {
  /** When the request ended. */
  readonly time: Date;
  /** The token's name. */
  readonly token: string;
  /** Such as `"apply"` or `"replay"`. */
  readonly verb: string;
  /** Such as `"prod/sequence/orders"`, `"prod/*"` or `"*"`. */
  readonly target: string;
  /** The flags that narrowed the request, without any value that could come from an event. */
  readonly filter?: string;
  /** How many resources, events, dead letters or runs it changed. */
  readonly count: number;
  readonly allowed: boolean;
  /** It failed or was stopped part of the way, and may have changed more than `count`. */
  readonly interrupted?: boolean;
  /** The number of refused requests that the entry stands for, if it sums up repeats. */
  readonly requests?: number;
  /** The first 100 resources that an apply changed, if it changed several. */
  readonly resources?: readonly string[];
}

export interface AuditList {
  /** The oldest first. */
  readonly entries: AuditEntry[];
  /** Whether `limit` left older entries out. */
  readonly hasMore: boolean;
  /** Why the mesh stores no entries. */
  readonly off?: string;
}

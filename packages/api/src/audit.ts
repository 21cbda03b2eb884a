/** One control request that changed something, or that was refused for its token's role. */
export interface AuditEntry {
  /** When the request ended, in RFC 3339. */
  readonly time: string;
  /** The token's name. */
  readonly token: string;
  readonly verb: string;
  /** Such as `prod/sequence/orders`, `prod/*` or `*`. Several are separated by commas. */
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
  /** The first resources that an apply changed, if it changed several. */
  readonly resources?: readonly string[];
}

export const LARGEST_AUDIT_PAGE = 1_000;

export interface AuditQuery {
  readonly namespace?: string;
  /** In RFC 3339. */
  readonly since?: string;
  readonly limit?: number;
  /** The `next` of the page before. */
  readonly before?: number;
}

export interface AuditPage {
  /** The newest first. */
  readonly entries: readonly AuditEntry[];
  /** Set if there are older entries. */
  readonly next?: number;
  /** Why no entries are stored. */
  readonly off?: string;
}

/** What became of a request, in a word or two. */
export function auditOutcome({ allowed, interrupted, requests }: AuditEntry): string {
  if (allowed) return interrupted ? "interrupted" : "done";
  if (requests === undefined) return "refused";
  return requests === 1 ? "refused once more" : `refused ${requests} more times`;
}

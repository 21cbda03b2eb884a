import { type AuditEntry, type AuditQuery, type Client, LARGEST_AUDIT_PAGE } from "@millrace/api";

export interface AuditListing {
  /** The oldest first. */
  readonly entries: AuditEntry[];
  readonly hasMore: boolean;
  readonly off?: string;
}

/** Reads the newest `limit` entries of the audit trail, in as many pages as that takes. */
export async function readAudit(
  client: Client,
  filter: Pick<AuditQuery, "namespace" | "since">,
  limit: number,
): Promise<AuditListing> {
  const entries: AuditEntry[] = [];
  let before: number | undefined;
  do {
    const wanted = Math.min(limit - entries.length, LARGEST_AUDIT_PAGE);
    const page = await client.audit({ ...filter, limit: wanted, before });
    if (page.off !== undefined) return { entries: [], hasMore: false, off: page.off };
    entries.push(...page.entries);
    before = page.next;
  } while (before !== undefined && entries.length < limit);
  return { entries: entries.reverse(), hasMore: before !== undefined };
}

import { readAudit } from "@millrace/operations";
import type { AuditFilter, AuditList } from "../client-types.ts";
import { checkKeys, limitOf, timeOf } from "./arguments.ts";
import type { Gateway } from "./gateway.ts";

const DEFAULT_LIMIT = 1_000;

export async function audit(gateway: Gateway, filter: AuditFilter = {}): Promise<AuditList> {
  checkKeys(filter, ["since", "limit"]);
  const since = timeOf("since", filter.since);
  const listing = await readAudit(gateway.api, { since }, limitOf(filter) ?? DEFAULT_LIMIT);
  const entries = listing.entries.map((entry) => ({ ...entry, time: new Date(entry.time) }));
  return { ...listing, entries };
}

import { readAudit, UserError } from "@millrace/operations";
import { print, printListAs } from "../../terminal/output.ts";
import { columnsOf, tellWrapped } from "../../terminal/wrap.ts";
import { clientOf } from "../connect.ts";
import type { ListingFlags } from "../flags.ts";
import { auditTable } from "../output/audit-table.ts";

export interface AuditFlags extends Omit<ListingFlags, "namespace"> {
  readonly namespace?: string;
  readonly since?: string;
  readonly limit?: number;
}

const LIMIT_FOR_PEOPLE = 50;

export async function audit(flags: AuditFlags): Promise<void> {
  const { namespace, since, output } = flags;
  const limit = flags.limit ?? (since || output ? Infinity : LIMIT_FOR_PEOPLE);
  const { entries, hasMore, off } = await readAudit(clientOf(flags), { namespace, since }, limit);
  // An empty list would tell a program that nothing has been changed.
  if (off !== undefined) throw new UserError(off);

  if (output) await printListAs(output, entries, (entry) => JSON.stringify(entry));
  else if (entries.length > 0) print(auditTable(entries, columnsOf(process.stdout)));
  else tellWrapped(since ? "No entries since then." : "No entries.");
  if (hasMore) {
    tellWrapped(`These are the newest ${entries.length}; --since or --limit shows more.`);
  }
}

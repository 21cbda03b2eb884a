import {
  ApiError,
  type AuditEntry,
  type AuditPage,
  type Caller,
  LARGEST_AUDIT_PAGE,
  ROUTES,
} from "@millrace/api";
import { auditIsOff, type Store } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { checkNamespace } from "../access/rights.ts";
import { entryOf, entryWithin, parseRecord } from "./record.ts";

/** An entry has its gateway's time, and that clock may be ahead of NATS's. */
const CLOCK_SKEW_MS = 5 * 60_000;

const querySchema = z.strictObject({
  namespace: z.string().optional(),
  since: z.iso.datetime({ offset: true }).optional(),
  limit: z.coerce.number().int().min(1).max(LARGEST_AUDIT_PAGE).default(LARGEST_AUDIT_PAGE),
  before: z.coerce.number().int().positive().optional(),
});

export function auditRoutes(app: FastifyInstance, store: Store): void {
  app.get(ROUTES.audit, async ({ query, caller }) => {
    const parsed = querySchema.safeParse(query);
    if (parsed.success) return readPage(store, parsed.data, caller);
    const problems = parsed.error.issues.map(
      ({ path, message }) => `${path.join(".") || "the query"}: ${message}`,
    );
    throw new ApiError(400, problems.join("; "));
  });
}

async function readPage(
  { audit }: Store,
  { namespace, since, limit, before }: z.infer<typeof querySchema>,
  caller: Caller,
): Promise<AuditPage> {
  const namespaces = namespace === undefined ? caller.namespaces : [namespace];
  if (namespace !== undefined) checkNamespace(caller, namespace);
  const info = await audit.info();
  if (info === undefined) return { entries: [], off: auditIsOff() };

  const sinceMs = since === undefined ? 0 : Date.parse(since);
  const entries: AuditEntry[] = [];
  for await (const { body, sequence, storedAtMs } of audit.newestFirst(info, before)) {
    if (storedAtMs < sinceMs - CLOCK_SKEW_MS) break;
    const record = parseRecord(body);
    if (record === undefined || Date.parse(record.time) < sinceMs) continue;
    const entry = namespaces ? entryWithin(record, namespaces) : entryOf(record);
    if (entry === undefined) continue;
    if (entries.length === limit) return { entries, next: sequence + 1 };
    entries.push(entry);
  }
  return { entries };
}

import type { AuditEntry } from "@millrace/api";
import { z } from "zod";

/** An entry as it is stored. Any NATS user of the account could have written it. */
const recordSchema = z.object({
  time: z.iso.datetime(),
  token: z.string(),
  verb: z.string(),
  target: z.string(),
  filter: z.string().optional(),
  count: z.number(),
  allowed: z.boolean(),
  interrupted: z.boolean().optional(),
  requests: z.number().optional(),
  resources: z.array(z.string()).optional(),
  /** The namespaces that the request named or changed, each with its part of `count`. */
  namespaces: z.array(z.tuple([z.string(), z.number()])),
});

export type AuditRecord = z.infer<typeof recordSchema>;

const RESOURCES_IN_TARGET = 3;

export function parseRecord(body: Uint8Array): AuditRecord | undefined {
  try {
    return recordSchema.parse(JSON.parse(new TextDecoder().decode(body)));
  } catch {
    return undefined;
  }
}

/** The target of an apply that changed `count` resources, of which `resources` are the first. */
export function targetOfResources(
  resources: readonly string[],
  count: number,
): Pick<AuditRecord, "target" | "resources"> {
  const named = resources.slice(0, RESOURCES_IN_TARGET);
  const more = count > named.length ? ` and ${count - named.length} more` : "";
  return { target: named.join(", ") + more, ...(count > 1 && { resources: [...resources] }) };
}

export function entryOf(record: AuditRecord): AuditEntry {
  const { namespaces: _namespaces, ...entry } = record;
  return entry;
}

/** The part of a record that concerns these namespaces, if there is any. */
export function entryWithin(
  record: AuditRecord,
  namespaces: readonly string[],
): AuditEntry | undefined {
  const own = record.namespaces.filter(([namespace]) => namespaces.includes(namespace));
  if (own.length === 0) return undefined;
  if (own.length === record.namespaces.length) return entryOf(record);

  const count = own.reduce((sum, [, part]) => sum + part, 0);
  const { resources: all = [], ...entry } = entryOf(record);
  const resources = all.filter((path) => own.some(([each]) => path.startsWith(`${each}/`)));
  if (resources.length > 0) return { ...entry, count, ...targetOfResources(resources, count) };
  return { ...entry, count, target: own.map(([namespace]) => `${namespace}/*`).join(", ") };
}

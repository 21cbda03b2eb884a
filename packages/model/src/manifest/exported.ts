/** What `kubectl get -o yaml` adds to the manifest that was applied. */

import { isChildName } from "../flow/child-names.ts";
import { rulesOf } from "../kinds/manifest-table.ts";
import { isChildKind, PARENT_KINDS } from "../kinds/roles.ts";
import type { Kind } from "../kinds/table.ts";
import { type Fields, fieldsOf, isAbsent, isFields } from "./fields.ts";

const SERVER_METADATA: readonly string[] = [
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
  "managedFields",
  "finalizers",
  "ownerReferences",
  "generateName",
  "selfLink",
  "clusterName",
];

/** Fields that nobody writes by hand. */
const EXPORT_MARKS: readonly string[] = [
  "uid",
  "resourceVersion",
  "creationTimestamp",
  "managedFields",
];

function without(value: unknown, names: readonly string[]): unknown {
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([name]) => !names.includes(name)));
}

function isExport({ metadata, status }: Fields): boolean {
  const hasStatus = Object.keys(fieldsOf(status)).length > 0;
  return hasStatus || EXPORT_MARKS.some((name) => !isAbsent(fieldsOf(metadata)[name]));
}

export function withoutServerFields(document: Fields, kind: Kind): Fields {
  const serverSpec = isExport(document) ? (rulesOf(kind).serverFields ?? []) : [];
  return {
    ...document,
    metadata: without(document.metadata, SERVER_METADATA),
    spec: without(document.spec, serverSpec),
    status: undefined,
  };
}

export function isExportedChild(document: Fields, kind: Kind): boolean {
  if (!isChildKind(kind) && kind !== "Trigger") return false;
  const { name, ownerReferences } = fieldsOf(document.metadata);
  if (typeof name !== "string" || !isChildName(name)) return false;
  if (!Array.isArray(ownerReferences)) return false;
  return ownerReferences
    .map(fieldsOf)
    .some((owner) => PARENT_KINDS.some((parent) => parent === owner.kind));
}

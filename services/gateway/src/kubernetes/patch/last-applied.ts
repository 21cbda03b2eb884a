import type { Served } from "@millrace/api";
import { equalJson, isObject } from "@millrace/model";
import { convertManifest, isFields, isInJsonField } from "@millrace/model/manifest";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
/** Bounds the recursion. Validation refuses a manifest that nests this deep. */
const DEEPEST = 64;

/**
 * Returns the resource with `spec` as the last applied file wrote it, provided that both mean the
 * same. `kubectl apply` compares the two field by field, and would take the normalized form for a
 * change.
 */
export function asApplied(resource: Served, maxSteps: number): Served {
  const { annotations, namespace } = resource.metadata;
  const applied = parse(annotations?.[LAST_APPLIED] ?? "");
  const conversion = convertManifest(applied, namespace, maxSteps);
  const isSame = conversion.kind === "valid" && equalJson(conversion.manifest.spec, resource.spec);
  return isSame
    ? ({ ...resource, spec: (applied as Partial<Served>).spec ?? {} } as Served)
    : resource;
}

/**
 * `kubectl apply` leaves out each `null` of a file, but in a JSON body that is a value. This puts
 * those back from the copy of the file that kubectl sends in the annotation.
 */
export function withAppliedNulls(document: unknown): unknown {
  const metadata = isObject(document) ? document.metadata : undefined;
  const annotations = isObject(metadata) ? metadata.annotations : undefined;
  const text = isObject(annotations) ? annotations[LAST_APPLIED] : undefined;
  return typeof text === "string" ? withNulls(document, parse(text), []) : document;
}

function withNulls(sent: unknown, applied: unknown, path: readonly (string | number)[]): unknown {
  if (path.length > DEEPEST) return sent;
  if (Array.isArray(sent) && Array.isArray(applied)) {
    return sent.map((item, index) => withNulls(item, applied[index], [...path, index]));
  }
  if (!isFields(sent) || !isFields(applied)) return sent;
  const fields = new Map(Object.entries(sent));
  for (const [name, value] of Object.entries(applied)) {
    if (fields.has(name)) fields.set(name, withNulls(fields.get(name), value, [...path, name]));
    else if (value === null && isInJsonField([...path, name])) fields.set(name, null);
  }
  return Object.fromEntries(fields);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

import { KIB } from "../settings.ts";
import { type FieldPath, type Finding, finding } from "./diagnostics/finding.ts";
import { isInJsonField } from "./json-fields.ts";
import { NESTING_MAX, RESOURCE_BYTES } from "./limits.ts";

/** A mapping that has not been validated. */
export type Fields = Readonly<Record<string, unknown>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** For looking into a document before it is validated: what is no mapping has no fields. */
export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function isAbsent(value: unknown): value is null | undefined {
  return value === null || value === undefined;
}

export const TOO_LARGE: Finding = finding(
  [],
  `is larger than the limit of ${RESOURCE_BYTES / KIB} KiB for one resource`,
);

type Pruned =
  | { readonly kind: "pruned"; readonly value: unknown }
  | { readonly kind: "refused"; readonly error: Finding };

/** Drops null fields, except in JSON bodies. Stops as soon as a limit is passed, so what follows has bounded work. */
export function pruneNulls(document: Fields): Pruned {
  // An underestimate of the size as JSON. The exact size is checked after conversion.
  let bytes = 0;
  let error: Finding | undefined;

  function prune(value: unknown, path: FieldPath): unknown {
    const key = path.at(-1);
    bytes += 2 + (typeof key === "string" ? key.length + 3 : 0);
    bytes += typeof value === "string" ? value.length : 0;
    if (bytes > RESOURCE_BYTES) error ??= TOO_LARGE;
    // Validation would pass over this key in silence.
    if (key === "__proto__") error ??= finding(path, "is not a field");
    if (typeof value !== "object" || value === null) return value;
    if (path.length >= NESTING_MAX) {
      error ??= finding(path.slice(0, 2), `is nested deeper than the limit of ${NESTING_MAX}`);
    }

    const kept: [string, unknown][] = [];
    const isList = Array.isArray(value);
    for (const [name, child] of isList ? value.entries() : Object.entries(value)) {
      if (error !== undefined) return undefined;
      const isKept = isList || !isAbsent(child) || (child === null && isInJsonField(path));
      if (isKept) kept.push([String(name), prune(child, [...path, name])]);
    }
    return isList ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  }

  const value = prune(document, []);
  return error === undefined ? { kind: "pruned", value } : { kind: "refused", error };
}

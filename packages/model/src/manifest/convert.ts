import { whySkipped } from "../kinds/foreign/skipped.ts";
import { rulesOf } from "../kinds/manifest-table.ts";
import { apiVersionOf, type KindSpelling } from "../kinds/spellings.ts";
import { ALL_KINDS } from "../kinds/table.ts";
import type { Manifest } from "../resource/resource.ts";
import { annotationWarnings } from "./annotations.ts";
import { type Finding, finding } from "./diagnostics/finding.ts";
import { describeValue, quote } from "./diagnostics/wording.ts";
import { isExportedChild, withoutServerFields } from "./exported.ts";
import { type Fields, fieldsOf, isFields, pruneNulls, TOO_LARGE } from "./fields.ts";
import { identify } from "./identify.ts";
import { DEFAULT_LIMITS, FINDINGS_MAX, RESOURCE_BYTES } from "./limits.ts";
import { normalizeMetadata } from "./normalize/metadata.ts";
import { manifestSchema } from "./schema/manifest.ts";
import { validate } from "./schema/validate.ts";

export type Conversion =
  | { readonly kind: "valid"; readonly manifest: Manifest; readonly warnings: readonly Finding[] }
  | { readonly kind: "invalid"; readonly errors: readonly Finding[] }
  /** A kind that is not ours, or an exported child of a flow. */
  | { readonly kind: "skipped"; readonly reason: string };

function capped(findings: readonly Finding[], noun: string): readonly Finding[] {
  if (findings.length <= FINDINGS_MAX + 1) return findings;
  const rest = finding([], `has ${findings.length - FINDINGS_MAX} more ${noun}, not shown`);
  return [...findings.slice(0, FINDINGS_MAX), rest];
}

function invalid(errors: readonly Finding[]): Conversion {
  return { kind: "invalid", errors: capped(errors, "errors") };
}

function skipped(document: Fields, kind: string, why: string): Conversion {
  const { name } = fieldsOf(document.metadata);
  const subject = typeof name === "string" ? `${kind} ${quote(name)}` : kind;
  return { kind: "skipped", reason: `skipped ${subject}: ${why}` };
}

/** Done before validation, so that a bad default namespace is refused like a written one. */
function withDefaults(document: Fields, defaultNamespace: string): Fields {
  const spec = document.spec ?? {};
  const metadata = document.metadata ?? {};
  if (!isFields(metadata)) return { ...document, spec };
  const isUnset = (metadata.namespace ?? "") === "";
  const namespace = isUnset ? defaultNamespace : metadata.namespace;
  return { ...document, metadata: { ...metadata, namespace }, spec };
}

function excessSteps(document: Fields, maxSteps: number): Finding | undefined {
  const spec = fieldsOf(document.spec);
  const field = ALL_KINDS.flatMap((kind) => rulesOf(kind).stepList ?? []).find(
    (name) => Array.isArray(spec[name]) && spec[name].length > maxSteps,
  );
  const problem = `has more than the limit of ${maxSteps} items (--max-steps)`;
  return field === undefined ? undefined : finding(["spec", field], problem);
}

function convertOurs(
  document: Fields,
  spelling: KindSpelling,
  defaultNamespace: string,
): Conversion {
  const { kind } = spelling;
  const rules = rulesOf(kind);
  const asked = withDefaults(withoutServerFields(document, kind), defaultNamespace);
  const pruned = pruneNulls(asked);
  if (pruned.kind === "refused") return invalid([pruned.error]);
  const blanks = rules.blankFieldErrors?.(asked) ?? [];
  if (blanks.length > 0) return invalid(blanks);

  const validation = validate(manifestSchema(spelling), pruned.value, rules.adviceIfMissing);
  if (validation.kind === "invalid") return invalid(validation.errors);

  const warnings: Finding[] = [];
  const json = JSON.stringify({
    apiVersion: apiVersionOf(kind),
    kind,
    metadata: normalizeMetadata(validation.value.metadata, defaultNamespace),
    spec: rules.normalize(validation.value.spec, { path: ["spec"], warnings }),
  });
  if (new TextEncoder().encode(json).length > RESOURCE_BYTES) return invalid([TOO_LARGE]);
  // Parsing the JSON again drops undefined fields, so the manifest equals its stored copy.
  const manifest: Manifest = JSON.parse(json);
  const all = [...annotationWarnings(manifest), ...warnings];
  return { kind: "valid", manifest, warnings: capped(all, "warnings") };
}

/** Validates one document and gives it in the spelling that is stored. Never throws. */
export function convertManifest(
  value: unknown,
  defaultNamespace: string,
  maxSteps = DEFAULT_LIMITS.maxSteps,
): Conversion {
  if (!isFields(value)) {
    const expected = "a mapping with apiVersion, kind, metadata and spec";
    return invalid([finding([], `must be ${expected}, not ${describeValue(value)}`)]);
  }
  const identity = identify(value);
  if (identity.kind === "invalid") return invalid([identity.error]);
  if (identity.kind === "foreign") {
    const { spelling: kind } = identity;
    return skipped(value, kind, whySkipped(kind, value, defaultNamespace));
  }
  const { spelling } = identity;
  if (isExportedChild(value, spelling.kind)) {
    return skipped(value, spelling.spelling, "it is the child of a flow, which makes its own");
  }
  const excess = excessSteps(value, maxSteps);
  return excess ? invalid([excess]) : convertOurs(value, spelling, defaultNamespace);
}

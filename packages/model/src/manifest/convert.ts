import type { KindSpelling } from "../kinds/table.ts";
import type { Manifest } from "../resource/resource.ts";
import { annotationWarnings } from "./annotations.ts";
import { blankFilters } from "../kinds/trigger/blank-filters.ts";
import { isExportedChild, withoutServerFields } from "./exported.ts";
import { type Fields, fieldsOf, isFields, pruneNulls, TOO_LARGE } from "./fields.ts";
import { type Finding, finding } from "./diagnostics/finding.ts";
import { identify } from "./identify.ts";
import { DEFAULT_LIMITS, FINDINGS_MAX, RESOURCE_BYTES } from "./limits.ts";
import { normalize } from "./normalize.ts";
import { manifestSchema } from "./schema/manifest.ts";
import { validate } from "./schema/validate.ts";
import { describeSink } from "../kinds/foreign/sink-binding.ts";
import { describeValue, quote } from "./diagnostics/wording.ts";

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
  const field = ["steps", "branches"].find(
    (name) => Array.isArray(spec[name]) && spec[name].length > maxSteps,
  );
  const problem = `has more than the limit of ${maxSteps} items (--max-steps)`;
  return field === undefined ? undefined : finding(["spec", field], problem);
}

/** Even in Knative's old versions it is asked for, since every version is read like v1. */
function withBrokerAdvice(error: Finding): Finding {
  if (error.message !== "spec.broker is required") return error;
  const advice = 'write "broker: default" for the one that old versions of Knative assumed';
  return { ...error, message: `${error.message}; ${advice}` };
}

function convertOurs(
  document: Fields,
  spelling: KindSpelling,
  defaultNamespace: string,
): Conversion {
  const asked = withDefaults(withoutServerFields(document, spelling.kind), defaultNamespace);
  const pruned = pruneNulls(asked);
  if (pruned.kind === "refused") return invalid([pruned.error]);
  const blanks = spelling.kind === "Trigger" ? blankFilters(asked) : [];
  if (blanks.length > 0) return invalid(blanks);

  const validation = validate(manifestSchema(spelling), pruned.value);
  if (validation.kind === "invalid") return invalid(validation.errors.map(withBrokerAdvice));

  const warnings: Finding[] = [];
  const json = JSON.stringify(normalize(validation.value, defaultNamespace, warnings));
  if (new TextEncoder().encode(json).length > RESOURCE_BYTES) return invalid([TOO_LARGE]);
  // Read back, it has no undefined fields, and so compares equal to its stored copy.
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
    const sink = kind === "SinkBinding" ? describeSink(value, defaultNamespace) : undefined;
    const why = "Millrace does not run this kind";
    return skipped(value, kind, sink === undefined ? why : `${why}; its sink is ${sink}`);
  }
  const { spelling } = identity;
  if (isExportedChild(value, spelling.kind)) {
    return skipped(value, spelling.spelling, "it is the child of a flow, which makes its own");
  }
  const excess = excessSteps(value, maxSteps);
  return excess ? invalid([excess]) : convertOurs(value, spelling, defaultNamespace);
}

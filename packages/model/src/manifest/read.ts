import { adviceOnSkipped } from "../kinds/foreign/skipped.ts";
import { rulesOf } from "../kinds/manifest-table.ts";
import { convertManifest } from "./convert.ts";
import { crossCheck, type LocatedManifest } from "./cross-check.ts";
import type { Diagnostic, Place } from "./diagnostics/diagnostic.ts";
import type { FieldPath, Finding } from "./diagnostics/finding.ts";
import { fieldsOf } from "./fields.ts";
import { DEFAULT_LIMITS, FILE_ERRORS_MAX, type ManifestLimits } from "./limits.ts";
import { decode } from "./text/decode.ts";
import { TextFault } from "./text/fault.ts";
import { findLookalike } from "./text/lookalike.ts";
import { parseDocuments } from "./text/parse.ts";
import { Source } from "./text/source.ts";
import { offsetInText, offsetOf, type Tree } from "./text/tree.ts";
import { typedValueOf } from "./text/typed.ts";

export interface ManifestFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

interface Reading {
  readonly manifests: readonly LocatedManifest[];
  readonly diagnostics: readonly Diagnostic[];
}

function combine(readings: readonly Reading[]): Reading {
  return {
    manifests: readings.flatMap(({ manifests }) => manifests),
    diagnostics: readings.flatMap(({ diagnostics }) => diagnostics),
  };
}

function faultDiagnostic(source: Source, { offset, message }: TextFault): Diagnostic {
  return { severity: "error", place: source.placeOf(offset), message };
}

/** Opens top-level arrays, and kubectl's `List`, `SequenceList` and so on. */
function resourcesIn(tree: Tree): Tree[] {
  const { kind } = fieldsOf(tree.value);
  const isListKind = typeof kind === "string" && kind.endsWith("List");
  const items = isListKind ? tree.children.get("items") : undefined;
  const list = items ?? tree;
  if (list.value === null) return [];
  return Array.isArray(list.value) ? [...list.children.values()].flatMap(resourcesIn) : [tree];
}

/**
 * A pasted lookalike character, such as a non-breaking space, causes misleading errors on other
 * lines too. If a line with an error has one, only the lookalikes are reported.
 */
function explained(source: Source, errors: readonly Diagnostic[]): readonly Diagnostic[] {
  const lines = new Set(errors.map(({ place }) => place.line));
  const faults = [...lines].flatMap((line) => findLookalike(source, line) ?? []);
  return faults.length === 0 ? errors : faults.map((fault) => faultDiagnostic(source, fault));
}

function skipDiagnostic(tree: Tree, place: Place, reason: string): Diagnostic {
  const advice = adviceOnSkipped(fieldsOf(tree.value));
  if (advice === undefined) return { severity: "note", place, message: reason };
  return { severity: "warning", place, message: `${reason}; ${advice}` };
}

function readResource(
  source: Source,
  tree: Tree,
  defaultNamespace: string,
  maxSteps: number,
): Reading {
  function locate(path: FieldPath): Place {
    return source.placeOf(offsetOf(tree, path));
  }
  function placeOf({ path, offset }: Finding): Place {
    if (offset === undefined) return locate(path);
    return source.placeOf(offsetInText(source, tree, path, offset));
  }
  function placed(severity: Diagnostic["severity"], findings: readonly Finding[]): Diagnostic[] {
    return findings
      .toSorted((one, other) => offsetOf(tree, one.path) - offsetOf(tree, other.path))
      .map((each) => ({ severity, place: placeOf(each), message: each.message }));
  }

  const conversion = convertManifest(typedValueOf(tree), defaultNamespace, maxSteps);
  switch (conversion.kind) {
    case "valid": {
      const { manifest, warnings } = conversion;
      const locateStored = (path: FieldPath): Place =>
        locate(rulesOf(manifest.kind).writtenPath?.(fieldsOf(tree.value), path) ?? path);
      return {
        manifests: [{ manifest, locate: locateStored }],
        diagnostics: placed("warning", warnings),
      };
    }
    case "invalid":
      return { manifests: [], diagnostics: explained(source, placed("error", conversion.errors)) };
    case "skipped":
      return { manifests: [], diagnostics: [skipDiagnostic(tree, locate([]), conversion.reason)] };
  }
}

function readFile(
  { name, bytes }: ManifestFile,
  defaultNamespace: string,
  limits: ManifestLimits,
): Reading {
  const { text, fault } = decode(bytes, limits.maxManifestBytes);
  const source = new Source(name, text);
  if (fault !== undefined) return { manifests: [], diagnostics: [faultDiagnostic(source, fault)] };

  const readings: Reading[] = [];
  let errors = 0;
  try {
    for (const document of parseDocuments(source)) {
      for (const tree of resourcesIn(document)) {
        if (errors >= FILE_ERRORS_MAX) {
          throw new TextFault(tree.offset, "too many errors; the rest of the file was not read");
        }
        const reading = readResource(source, tree, defaultNamespace, limits.maxSteps);
        errors += reading.diagnostics.filter(({ severity }) => severity === "error").length;
        readings.push(reading);
      }
    }
  } catch (error) {
    if (!(error instanceof TextFault)) throw error;
    readings.push({ manifests: [], diagnostics: [faultDiagnostic(source, error)] });
  }
  return combine(readings);
}

/** The manifests are the valid ones. While any diagnostic is an error, none should be applied. */
export function readManifests(
  files: readonly ManifestFile[],
  defaultNamespace: string,
  limits = DEFAULT_LIMITS,
): Reading {
  const read = combine(files.map((file) => readFile(file, defaultNamespace, limits)));
  const { manifests, diagnostics } = crossCheck(read.manifests);
  return { manifests, diagnostics: [...read.diagnostics, ...diagnostics] };
}

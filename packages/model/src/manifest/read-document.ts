import type { z } from "zod";
import type { Diagnostic } from "./diagnostics/diagnostic.ts";
import type { ManifestFile } from "./read.ts";
import { validate } from "./schema/validate.ts";
import { decode } from "./text/decode.ts";
import { TextFault } from "./text/fault.ts";
import { findLookalike } from "./text/lookalike.ts";
import { parseDocuments } from "./text/parse.ts";
import { Source } from "./text/source.ts";
import { offsetOf } from "./text/tree.ts";

type DocumentReading<T> =
  | { readonly kind: "valid"; readonly value: T }
  | { readonly kind: "invalid"; readonly errors: readonly Diagnostic[] };

/**
 * Reads a YAML or JSON file of one document that is no manifest, with the encodings and the errors
 * that manifests have. The schema gets every scalar as text, and an empty file as null.
 */
export function readDocument<T>(
  { name, bytes }: ManifestFile,
  schema: z.ZodType<T>,
): DocumentReading<T> {
  const { text, fault } = decode(bytes, Number.POSITIVE_INFINITY);
  const source = new Source(name, text);
  const invalid = (faults: readonly TextFault[]): DocumentReading<T> => ({
    kind: "invalid",
    errors: faults
      .toSorted((one, other) => one.offset - other.offset)
      .map(({ offset, message }) => ({
        severity: "error",
        place: source.placeOf(offset),
        message,
      })),
  });
  if (fault !== undefined) return invalid([fault]);

  try {
    const [tree, second] = parseDocuments(source);
    if (second) throw new TextFault(second.offset, "a second document starts here; join the two");
    const validation = validate(schema, tree?.value ?? null);
    if (validation.kind === "valid") return validation;

    const faults = validation.errors.map(
      ({ path, message }) => new TextFault(tree ? offsetOf(tree, path) : 0, message),
    );
    const lines = new Set(faults.map(({ offset }) => source.placeOf(offset).line));
    const lookalikes = [...lines].flatMap((line) => findLookalike(source, line) ?? []);
    return invalid(lookalikes.length > 0 ? lookalikes : faults);
  } catch (error) {
    if (error instanceof TextFault) return invalid([error]);
    throw error;
  }
}

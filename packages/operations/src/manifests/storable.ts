import { ApiError } from "@millrace/api";
import type { Diagnostic, LocatedManifest } from "@millrace/model/manifest";

/** A manifest to store. One that was made from a flag has no position in a file. */
export type Storable = Pick<LocatedManifest, "manifest"> & Partial<LocatedManifest>;

/** The validation errors in a gateway's refusal, each at its place in the files. */
export function problemsIn(error: unknown, located: readonly Storable[]): Diagnostic[] {
  const causes = error instanceof ApiError ? error.causes : [];
  return causes.flatMap(({ index, path, message }): Diagnostic[] => {
    const place = located[index]?.locate?.(path);
    return place ? [{ severity: "error", place, message }] : [];
  });
}

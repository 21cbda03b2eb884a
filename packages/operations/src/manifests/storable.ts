import { ApiError } from "@millrace/api";
import type { Diagnostic, LocatedManifest } from "@millrace/model/manifest";

/** One that comes from a flag has no place in a file. */
export type Storable = Pick<LocatedManifest, "manifest"> & Partial<LocatedManifest>;

export function problemsIn(error: unknown, located: readonly Storable[]): Diagnostic[] {
  const causes = error instanceof ApiError ? error.causes : [];
  return causes.flatMap(({ index, path, message }): Diagnostic[] => {
    const place = located[index]?.locate?.(path);
    return place ? [{ severity: "error", place, message }] : [];
  });
}

import { traitsOf } from "../kinds/table.ts";
import type { Manifest } from "./resource.ts";

/** The files in `--secrets` that a manifest names. */
export function secretsOf({ kind, spec }: Manifest): string[] {
  return traitsOf(kind).secrets?.(spec) ?? [];
}

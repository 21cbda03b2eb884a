import type { EventLimits } from "@millrace/events";
import { rulesOf } from "../kinds/manifest-table.ts";
import type { Manifest } from "../resource/resource.ts";
import type { Finding } from "./diagnostics/finding.ts";

/** Errors for a manifest whose own events would be too large for the mesh ever to accept. */
export function oversizeErrors(manifest: Manifest, limits: EventLimits): Finding[] {
  return rulesOf(manifest.kind).oversizeErrors?.(manifest, limits) ?? [];
}

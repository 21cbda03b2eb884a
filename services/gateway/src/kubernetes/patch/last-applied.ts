import type { Served } from "@millrace/api";
import { equalJson } from "@millrace/model";
import { convertManifest } from "@millrace/model/manifest";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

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

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

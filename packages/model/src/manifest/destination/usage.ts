/** Questions about everything that a manifest sends events to. */

import { rulesOf } from "../../kinds/manifest-table.ts";
import { natsSubjectOf } from "../../policy/destination.ts";
import type { Manifest, ResourceName } from "../../resource/resource.ts";
import { type Finding, finding } from "../diagnostics/finding.ts";
import { quote } from "../diagnostics/wording.ts";
import { serviceOf } from "./service.ts";

/** The Endpoints that a manifest's destinations are looked up in, whether they exist or not. */
export function endpointsUsedBy(manifest: Manifest): ResourceName<"Endpoint">[] {
  return rulesOf(manifest.kind)
    .destinations(manifest.spec)
    .flatMap(({ destination }) => serviceOf(destination) ?? [])
    .map(({ name, namespace = manifest.metadata.namespace }) => ({
      kind: "Endpoint",
      namespace,
      name,
    }));
}

/** A request to one of the mesh's own subjects would escape the hop count, or reach an actor. */
export function ownSubjectErrors({ kind, spec }: Manifest, prefix: string): Finding[] {
  const rules = rulesOf(kind);
  const inDestinations = rules
    .destinations(spec)
    .map(({ path, destination }) => ({ path: [...path, "uri"], url: destination.uri }));
  const problem =
    `names a subject under the mesh's own prefix ${quote(prefix)}; ` +
    "use a ref to reach a Channel, a Broker or a flow";
  return [...inDestinations, ...(rules.urls?.(spec) ?? [])]
    .filter(({ url = "" }) => natsSubjectOf(url)?.split(".")[0] === prefix)
    .map(({ path }) => finding(["spec", ...path], problem));
}

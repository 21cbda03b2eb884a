/** Finds the references that would keep a resource from being Ready, with the mesh's own lookups. */

import { rulesOf } from "../../kinds/manifest-table.ts";
import { isPassive } from "../../kinds/roles.ts";
import { whyNotHttp } from "../../policy/action.ts";
import { type Lookup, resolveDestination, resolveSink } from "../../policy/destination.ts";
import type { Catalog } from "../../resource/catalog.ts";
import type { Manifest } from "../../resource/resource.ts";
import { sinkOf } from "../../status/readiness.ts";
import { problemText } from "../../text/explanation.ts";
import { type FieldPath, type Finding, finding } from "../diagnostics/finding.ts";
import { channelsReadBy } from "./channels-read.ts";
import type { PlacedDestination } from "./list-destinations.ts";

export function unresolvedReferences(manifest: Manifest, catalog: Catalog): Finding[] {
  const ofChannels = channelsReadBy(manifest).flatMap(({ path, channel }) =>
    findingOf(resolveDestination({ ref: channel }, channel.namespace, catalog), path),
  );
  const ofDestinations = rulesOf(manifest.kind)
    .destinations(manifest.spec)
    .flatMap((placed) => {
      const written = placed.destination.ref ? "ref" : "uri";
      return findingOf(lookUp(placed, manifest, catalog), placed.path, written);
    });
  return [...ofChannels, ...ofDestinations];
}

function lookUp(
  { destination, use }: PlacedDestination,
  manifest: Manifest,
  catalog: Catalog,
): Lookup {
  const { namespace } = manifest.metadata;
  if (isPassive(manifest)) return sinkOf(manifest, catalog);
  if (use === "sink") return resolveSink(destination, namespace, catalog);
  const lookup = resolveDestination(destination, namespace, catalog);
  return use === "request" ? { ...lookup, problem: lookup.problem ?? whyNotHttp(lookup) } : lookup;
}

/** The message names the field at `path`. The finding points `within` it, at the line to correct. */
function findingOf(
  { problem, suggestion }: Lookup,
  path: FieldPath,
  ...within: FieldPath
): Finding[] {
  if (problem === undefined) return [];
  const cause = suggestion ? problemText(suggestion) : problem;
  const { message } = finding(["spec", ...path], `does not resolve: ${cause}`);
  return [{ path: ["spec", ...path, ...within], message }];
}

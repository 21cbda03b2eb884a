import type { Client } from "@millrace/api";
import { apiVersionOf, type Manifest, nameOf, type ResourceName, sameName } from "@millrace/model";
import { convertManifest, ownSubjectErrors } from "@millrace/model/manifest";
import { printable } from "@millrace/model/text";
import { UsageError } from "../user-error.ts";
import type { Storable } from "./storable.ts";

export interface Override {
  readonly name: ResourceName<"Endpoint">;
  readonly url: string;
  /** Whether the files define that Endpoint or refer to it. */
  readonly isInFiles: boolean;
}

/**
 * Points Endpoints at other URLs. Only the url is replaced: the other fields come from the Endpoint
 * in the files, or else from the stored one.
 */
export async function withOverrides(
  files: readonly Storable[],
  overrides: readonly Override[],
  prefix: string,
  client: Client,
): Promise<Storable[]> {
  const all = [...files];
  for (const override of overrides) {
    const index = all.findIndex(({ manifest }) => sameName(nameOf(manifest), override.name));
    const base = all[index]?.manifest ?? (await client.get(override.name));
    const manifest = endpointFor(override, base, prefix);
    if (index === -1) all.push({ manifest });
    else all[index] = { ...all[index], manifest };
  }
  return all;
}

export function endpointFor(
  { name: { kind, ...metadata }, url }: Override,
  base: { readonly metadata: object; readonly spec: object } | undefined,
  prefix: string,
): Manifest {
  const document = {
    apiVersion: apiVersionOf(kind),
    kind,
    metadata: base?.metadata ?? metadata,
    spec: { ...base?.spec, url },
  };
  const conversion = convertManifest(document, metadata.namespace);
  if (conversion.kind === "skipped") throw new Error(conversion.reason);
  const errors =
    conversion.kind === "valid" ? ownSubjectErrors(conversion.manifest, prefix) : conversion.errors;
  if (conversion.kind === "valid" && errors.length === 0) return conversion.manifest;
  const problems = errors.map(({ message }) => message).join("; ");
  throw new UsageError(`--endpoint ${printable(metadata.name)}: ${problems}`);
}

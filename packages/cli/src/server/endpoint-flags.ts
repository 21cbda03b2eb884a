import type { Client } from "@millrace/api";
import { type Manifest, nameOf, type ResourceName, sameName, apiVersionOf } from "@millrace/model";
import { convertManifest, endpointsUsedBy, ownSubjectErrors } from "@millrace/model/manifest";
import type { Storable } from "../client/manifests.ts";
import { printable } from "../terminal/text.ts";
import { UsageError } from "../user-error.ts";
import type { EndpointFlag } from "./flags.ts";

export interface Override {
  readonly name: ResourceName<"Endpoint">;
  readonly url: string;
  /** Whether the files define that Endpoint or refer to it. */
  readonly isInFiles: boolean;
}

/** What `--endpoint` asks for, given the files. Of two flags for one Endpoint, the last counts. */
export function overridesOf(
  flags: readonly EndpointFlag[],
  files: readonly Manifest[],
  prefix: string,
): Override[] {
  const mentioned = files.flatMap((manifest) =>
    manifest.kind === "Endpoint" ? [nameOf(manifest)] : endpointsUsedBy(manifest),
  );
  const overrides = flags.map((flag): Override => {
    const namespace = flag.namespace ?? namespaceFor(flag.name, mentioned);
    const name = { kind: "Endpoint", namespace, name: flag.name } as const;
    return { name, url: flag.url, isInFiles: mentioned.some((each) => sameName(each, name)) };
  });
  for (const override of overrides) endpointFor(override, undefined, prefix);
  return overrides.filter(
    (override) => override === overrides.findLast(({ name }) => sameName(name, override.name)),
  );
}

/** Where the files look for that name, or else where they look for all others. */
function namespaceFor(name: string, mentioned: readonly ResourceName[]): string {
  const namespacesOf = (names: readonly ResourceName[]): string[] => [
    ...new Set(names.map(({ namespace }) => namespace)),
  ];
  const wanted = namespacesOf(mentioned.filter((each) => each.name === name));
  if (wanted.length > 1 && !wanted.includes("default")) {
    throw new UsageError(
      `--endpoint ${name}: the files use that name in the namespaces ${wanted.join(", ")}; ` +
        `say which, as in ${wanted[0]}/${name}=URL`,
    );
  }
  const [only, ...others] = wanted.length > 0 ? wanted : namespacesOf(mentioned);
  return only !== undefined && others.length === 0 ? only : "default";
}

/** Only the url is replaced: all else comes from the files' Endpoint, or else the stored one. */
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

function endpointFor(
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

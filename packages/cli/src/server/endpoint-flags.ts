import { type Manifest, nameOf, type ResourceName, sameName } from "@millrace/model";
import { endpointsUsedBy } from "@millrace/model/manifest";
import { UsageError } from "@millrace/operations";
import { endpointFor, type Override } from "@millrace/operations/manifests";
import type { EndpointFlag } from "./flags.ts";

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

/**
 * The namespace in which the files refer to `name`. If they never do, the namespace of the other
 * Endpoints that they refer to, provided that there is only one.
 */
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

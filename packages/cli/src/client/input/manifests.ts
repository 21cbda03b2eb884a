import type { Applied, Client } from "@millrace/api";
import type { ResourceName } from "@millrace/model";
import {
  type Diagnostic,
  formatDiagnostic,
  type LocatedManifest,
  ownSubjectErrors,
  readManifests,
} from "@millrace/model/manifest";
import { count } from "@millrace/model/text";
import { UserError } from "@millrace/operations";
import {
  idleBrokersInMesh,
  type ManifestSource,
  problemsIn,
  readManifestFiles,
  type Storable,
} from "@millrace/operations/manifests";
import { tell } from "../../terminal/output.ts";

export interface ManifestFlags extends ManifestSource {
  readonly namespace?: string;
  /** Unset if the manifests go to a server, which checks them against its own setting. */
  readonly maxSteps?: number;
  /** The mesh's subject prefix. Like `maxSteps`, it is unset if a server will check. */
  readonly prefix?: string;
}

/** What the command was going to do with the manifests. An error says that this was not done. */
type Purpose = "applied" | "deleted";

interface Loaded {
  readonly manifests: readonly LocatedManifest[];
  /** The warnings and the notes of skipped manifests. They have been shown. */
  readonly warnings: readonly Diagnostic[];
}

/** Reads and checks the manifests, and shows each finding at its place. */
export async function loadManifests(flags: ManifestFlags, purpose?: Purpose): Promise<Loaded> {
  const files = await readManifestFiles(flags);
  const { namespace = "default", maxManifestBytes, maxSteps = Number.POSITIVE_INFINITY } = flags;
  const { manifests, diagnostics } = readManifests(files, namespace, {
    maxManifestBytes,
    maxSteps,
  });
  const { prefix } = flags;
  const refusals =
    prefix === undefined ? [] : manifests.flatMap((each) => ownSubjects(each, prefix));
  show([...diagnostics, ...refusals], purpose);
  if (manifests.length === 0 && diagnostics.length === 0) {
    const hint = files.length === 0 && !flags.recursive ? "; -R also reads the folders inside" : "";
    throw new UserError(`there are no manifests in ${flags.filename.join(", ")}${hint}`);
  }
  return { manifests, warnings: diagnostics };
}

function ownSubjects({ manifest, locate }: LocatedManifest, prefix: string): Diagnostic[] {
  return ownSubjectErrors(manifest, prefix).map(({ path, message }) => ({
    severity: "error",
    place: locate(path),
    message,
  }));
}

/** Applies the manifests, and warns of Brokers that are left with no Trigger. */
export async function storeManifests(
  client: Client,
  located: readonly Storable[],
  pruned: readonly ResourceName[] = [],
): Promise<Applied[]> {
  const idle = await idleBrokersInMesh(client, located, pruned);
  const manifests = located.map(({ manifest }) => manifest);
  const applied = await client.apply({ manifests }).catch(showRefusal(located));
  show(idle);
  return applied;
}

/** Shows the validation errors in a server's refusal at their place in the files. */
export function showRefusal(located: readonly Storable[]): (error: unknown) => never {
  return (error) => {
    show(problemsIn(error, located), "applied");
    throw error;
  };
}

/** Shows each finding, and fails if any is an error. */
export function show(diagnostics: readonly Diagnostic[], purpose?: Purpose): void {
  for (const diagnostic of diagnostics) tell(formatDiagnostic(diagnostic));
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  if (errors > 0) {
    const outcome = purpose ? `, so none of them is ${purpose}` : "";
    throw new UserError(`the manifests have ${count(errors, "error")}${outcome}`);
  }
}

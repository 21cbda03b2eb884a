import type { Applied, Client } from "@millrace/api";
import { displayName, type Manifest, nameOf } from "@millrace/model";
import {
  type Diagnostic,
  formatDiagnostic,
  idleBrokers,
  type LocatedManifest,
  ownSubjectErrors,
  readManifests,
} from "@millrace/model/manifest";
import { count } from "@millrace/model/text";
import { UserError } from "@millrace/operations";
import {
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

/** Reads and checks the manifests, and shows each finding at its place. */
export async function loadManifests(
  flags: ManifestFlags,
  purpose?: Purpose,
): Promise<readonly LocatedManifest[]> {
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
  return manifests;
}

function ownSubjects({ manifest, locate }: LocatedManifest, prefix: string): Diagnostic[] {
  return ownSubjectErrors(manifest, prefix).map(({ path, message }) => ({
    severity: "error",
    place: locate(path),
    message,
  }));
}

/** Warns of Brokers that have no Trigger. `problem` says where Triggers were looked for. */
function warnOfIdle(brokers: readonly Storable[], problem: string): void {
  for (const { manifest, locate } of brokers) {
    const place = locate?.(["metadata", "name"]);
    const message = `${displayName(nameOf(manifest))} ${problem}; without one, its events are discarded`;
    if (place) show([{ severity: "warning", place, message }]);
  }
}

function withoutTrigger<T extends Storable>(located: readonly T[]): T[] {
  const manifests = located.map(({ manifest }) => manifest);
  return idleBrokers(located, manifests);
}

/** For a command that has no server to ask. */
export function warnOfIdleBrokers(located: readonly LocatedManifest[]): void {
  warnOfIdle(withoutTrigger(located), "has no Trigger in these files");
}

async function triggersBeside(client: Client, brokers: readonly Storable[]): Promise<Manifest[]> {
  const namespaces = new Set(brokers.map(({ manifest }) => manifest.metadata.namespace));
  const summaries = await Promise.all(
    [...namespaces].map((namespace) => client.summaries({ namespace, kind: "Trigger" })),
  );
  return summaries.flat().map(({ resource }) => resource);
}

/** Applies the manifests. The server's validation errors are shown at their place in the files. */
export async function storeManifests(
  client: Client,
  located: readonly Storable[],
  dryRun = false,
): Promise<Applied[]> {
  const brokers = withoutTrigger(located);
  const idle = idleBrokers(brokers, await triggersBeside(client, brokers));
  try {
    const manifests = located.map(({ manifest }) => manifest);
    const applied = await client.apply({ manifests, dryRun });
    warnOfIdle(idle, "has no Trigger");
    return applied;
  } catch (error) {
    show(problemsIn(error, located), "applied");
    throw error;
  }
}

function show(diagnostics: readonly Diagnostic[], purpose?: Purpose): void {
  for (const diagnostic of diagnostics) tell(formatDiagnostic(diagnostic));
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  if (errors > 0) {
    const outcome = purpose ? `, so none of them is ${purpose}` : "";
    throw new UserError(`the manifests have ${count(errors, "error")}${outcome}`);
  }
}

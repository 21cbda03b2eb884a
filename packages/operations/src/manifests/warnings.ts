/** The warnings that depend on what else there is, in the files or in the mesh. */

import type { Applied, Client } from "@millrace/api";
import {
  DEFAULT_SETTINGS,
  displayName,
  flowOf,
  keyOf,
  nameOf,
  type ResourceName,
} from "@millrace/model";
import {
  type Diagnostic,
  type Finding,
  idleBrokers,
  plannedCatalog,
  unresolvedReferences,
} from "@millrace/model/manifest";
import { count } from "@millrace/model/text";
import { UserError } from "../user-error.ts";
import type { Storable } from "./storable.ts";

function warningsAt({ locate }: Storable, findings: readonly Finding[]): Diagnostic[] {
  if (locate === undefined) return [];
  return findings
    .map(({ path, message }): Diagnostic => ({ severity: "warning", place: locate(path), message }))
    .sort((a, b) => a.place.line - b.place.line || a.place.column - b.place.column);
}

/** `problem` says where Triggers were looked for. */
function idleWarnings(brokers: readonly Storable[], problem: string): Diagnostic[] {
  return brokers.flatMap((broker) => {
    const message = `${displayName(nameOf(broker.manifest))} ${problem}; without one, its events are discarded`;
    return warningsAt(broker, [{ path: ["metadata", "name"], message }]);
  });
}

function withoutTrigger(located: readonly Storable[]): Storable[] {
  const manifests = located.map(({ manifest }) => manifest);
  return idleBrokers(located, manifests);
}

export function idleBrokersInFiles(located: readonly Storable[]): Diagnostic[] {
  return idleWarnings(withoutTrigger(located), "has no Trigger in these files");
}

export async function idleBrokersInMesh(
  client: Client,
  located: readonly Storable[],
  pruned: readonly ResourceName[],
): Promise<Diagnostic[]> {
  const brokers = withoutTrigger(located);
  const namespaces = new Set(brokers.map(({ manifest }) => manifest.metadata.namespace));
  const summaries = await Promise.all(
    [...namespaces].map((namespace) => client.summaries({ namespace, kind: "Trigger" })),
  );
  const gone = new Set(pruned.map(keyOf));
  const triggers = summaries
    .flat()
    .map(({ resource }) => resource)
    .filter((trigger) => !gone.has(keyOf(flowOf(trigger) ?? nameOf(trigger))));
  return idleWarnings(idleBrokers(brokers, triggers), "has no Trigger");
}

/** The references that would not resolve in a mesh that had only these manifests. */
export function unresolvedInFiles(
  located: readonly Storable[],
  serviceUrl: string | undefined,
): Diagnostic[] {
  const emptyMesh = { settings: { ...DEFAULT_SETTINGS, serviceUrl }, list: () => [] };
  const manifests = located.map(({ manifest }) => manifest);
  const catalog = plannedCatalog(emptyMesh, manifests, []);
  return located.flatMap((each) => warningsAt(each, unresolvedReferences(each.manifest, catalog)));
}

interface PreviewOptions {
  /** What will be deleted once the manifests are in effect. */
  readonly pruned: readonly ResourceName[];
  readonly strict: boolean;
}

export interface Preview {
  readonly applied: readonly Applied[];
  readonly warnings: readonly Diagnostic[];
}

/** A dry run, with what would be wrong in the mesh afterwards. */
export async function previewApply(
  client: Client,
  located: readonly Storable[],
  { pruned, strict }: PreviewOptions,
): Promise<Preview> {
  const manifests = located.map(({ manifest }) => manifest);
  const applied = await client.apply({ manifests, dryRun: true, pruned });
  if (strict && applied.some(({ unresolved }) => unresolved === undefined)) {
    throw new UserError("a strict check needs a newer gateway: this one does not check references");
  }
  const unresolved = located.flatMap((each, index) =>
    warningsAt(each, applied[index]?.unresolved ?? []),
  );
  return {
    applied,
    warnings: [...unresolved, ...(await idleBrokersInMesh(client, located, pruned))],
  };
}

/** Why a strict check fails. A skipped manifest counts as a warning. */
export function strictFailure(warnings: readonly Diagnostic[]): string {
  return `the manifests fail the strict check with ${count(warnings.length, "warning")}`;
}

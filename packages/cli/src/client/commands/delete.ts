import type { Client } from "@millrace/api";
import { nameOf, type ResourceName } from "@millrace/model";
import {
  planRemoval,
  qualifiedName,
  readTarget,
  removeAll,
  UsageError,
} from "@millrace/operations";
import { print, tell } from "../../terminal/output.ts";
import { clientOf } from "../connect.ts";
import type { ClientFlags } from "../flags.ts";

export interface DeleteFlags extends ClientFlags {
  readonly filename?: readonly string[];
  readonly recursive?: boolean;
  readonly maxManifestBytes: number;
  readonly force?: boolean;
  readonly timeout: number;
}

export async function remove(words: readonly string[], flags: DeleteFlags): Promise<void> {
  const client = clientOf(flags);
  const { filename } = flags;
  if (filename === undefined) return removeEach(client, [readTarget(words, flags)], flags);
  if (words.length > 0) throw new UsageError("give either KIND/NAME or -f, not both");

  const { loadManifests } = await import("../input/manifests.ts");
  const { manifests } = await loadManifests({ ...flags, filename }, "deleted");
  const names = manifests.map(({ manifest }) => nameOf(manifest));
  await removeEach(client, await deletable(client, names, flags), flags);
}

/** Returns those of `names` that exist, in the order to delete them in, or fails if any is refused. */
export async function deletable(
  client: Client,
  names: readonly ResourceName[],
  flags: DeleteFlags,
): Promise<readonly ResourceName[]> {
  const { present, absent } = await planRemoval(client, names, flags.force);
  for (const name of absent) print(`${qualifiedName(name)} is already gone`);
  return present;
}

export async function removeEach(
  client: Client,
  names: readonly ResourceName[],
  flags: DeleteFlags,
): Promise<void> {
  const warnings = await removeAll(client, names, {
    force: flags.force,
    timeoutMs: flags.timeout,
    onWaiting: tell,
    onDeleted: (name) => print(`${qualifiedName(name)} deleted`),
  });
  for (const warning of warnings) tell(`warning: ${warning}`);
}

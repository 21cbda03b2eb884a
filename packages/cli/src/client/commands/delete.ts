import { ApiError, type Client } from "@millrace/api";
import {
  DELETING_ORDER,
  flowOf,
  isPassive,
  isReady,
  nameOf,
  type ResourceName,
  SUBSCRIPTION_KINDS,
  sameName,
} from "@millrace/model";
import { deleteAndWait, qualifiedName, readTarget, UsageError } from "@millrace/operations";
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
  if (filename === undefined) return removeOne(client, readTarget(words, flags), flags);
  if (words.length > 0) throw new UsageError("give either KIND/NAME or -f, not both");

  const { loadManifests } = await import("../input/manifests.ts");
  const manifests = await loadManifests({ ...flags, filename }, "deleted");
  const names = manifests.map(({ manifest }) => nameOf(manifest));
  for (const name of await deletable(client, names, flags)) await removeOne(client, name, flags);
}

/**
 * Returns those of `names` that exist, in the order to delete them in. Each deletion is tried as a
 * dry run first, so that a refusal leaves the whole set working.
 */
export async function deletable(
  client: Client,
  names: readonly ResourceName[],
  flags: DeleteFlags,
): Promise<ResourceName[]> {
  const present: ResourceName[] = [];
  for (const name of DELETING_ORDER.flatMap((kind) => names.filter((each) => each.kind === kind))) {
    try {
      await client.delete(name, { force: flags.force, dryRun: true });
      present.push(name);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 404)) throw error;
      print(`${qualifiedName(name)} is already gone`);
    }
  }
  return present;
}

export async function removeOne(
  client: Client,
  name: ResourceName,
  flags: DeleteFlags,
): Promise<void> {
  await deleteAndWait(client, name, {
    force: flags.force,
    timeoutMs: flags.timeout,
    onWaiting: tell,
  });
  print(`${qualifiedName(name)} deleted`);
  if (isPassive(name)) await warnOfWaiting(client, name);
}

async function warnOfWaiting(client: Client, deleted: ResourceName): Promise<void> {
  const waiting = (await Promise.all(SUBSCRIPTION_KINDS.map((kind) => client.summaries({ kind }))))
    .flat()
    .map(({ resource }) => resource)
    .filter(
      ({ status }) => !isReady(status) && status.inputs?.some((input) => sameName(input, deleted)),
    )
    .map((resource) => qualifiedName(flowOf(resource) ?? nameOf(resource)));
  for (const name of new Set(waiting)) {
    tell(`warning: ${name} still refers to it, and holds events until it is applied again`);
  }
}

import type { Applied, Client, FieldChange } from "@millrace/api";
import { nameOf, type ResourceName, type Selector, sameName } from "@millrace/model";
import { printable, shorten } from "@millrace/model/text";
import { awaitEffect, qualifiedName, UsageError } from "@millrace/operations";
import { print } from "../../terminal/output.ts";
import { tellWrapped } from "../../terminal/wrap.ts";
import { clientOf } from "../connect.ts";
import { loadManifests, type ManifestFlags, storeManifests } from "../input/manifests.ts";
import { type DeleteFlags, deletable, removeOne } from "./delete.ts";

export type ApplyFlags = DeleteFlags &
  ManifestFlags & {
    readonly wait?: boolean;
    readonly dryRun?: boolean;
    readonly prune?: boolean;
    readonly selector?: Selector;
  };

export async function apply(flags: ApplyFlags): Promise<void> {
  const { selector, dryRun = false } = flags;
  if ((flags.prune ?? false) !== (selector !== undefined)) {
    throw new UsageError("--prune and -l go together: -l says which resources the files stand for");
  }
  const client = clientOf(flags);
  const manifests = await loadManifests(flags, "applied");
  const wanted = manifests.map(({ manifest }) => nameOf(manifest));

  // The deletions are checked before anything is stored, so that a refusal changes nothing.
  const surplus = selector
    ? await deletable(client, await unwanted(client, wanted, selector, flags), flags)
    : [];
  const applied = await storeManifests(client, manifests, dryRun);
  for (const each of applied)
    print(dryRun ? preview(each) : `${qualifiedName(each)} ${each.action}`);

  // What replaces a pruned resource must be in effect first, or events would fall between the two.
  if (!dryRun && (flags.wait || surplus.length > 0))
    await awaitEffect(client, applied, flags.timeout, { onWaiting: tellWrapped });
  for (const name of surplus) {
    if (dryRun) print(`${qualifiedName(name)} would be deleted`);
    else await removeOne(client, name, flags);
  }
}

/** Looks only in the command's namespace, and in those that the files name. */
async function unwanted(
  client: Client,
  wanted: readonly ResourceName[],
  selector: Selector,
  flags: ApplyFlags,
): Promise<ResourceName[]> {
  const namespaces = new Set([flags.namespace, ...wanted.map(({ namespace }) => namespace)]);
  const summaries = await Promise.all(
    [...namespaces].map((namespace) => client.summaries({ namespace })),
  );
  return summaries
    .flat()
    .filter(({ resource }) => selector(resource.metadata.labels))
    .map(({ resource }) => nameOf(resource))
    .filter((name) => !wanted.some((other) => sameName(name, other)));
}

function preview(applied: Applied): string {
  if (applied.action === "unchanged") return `${qualifiedName(applied)} unchanged`;
  return [
    `${qualifiedName(applied)} would be ${applied.action}`,
    ...applied.changes.map(changeLine),
  ].join("\n");
}

function changeLine({ field, before, after }: FieldChange): string {
  const shown = (value: unknown): string => shorten(JSON.stringify(value) ?? "unset", 80);
  return printable(`  ${field}: ${shown(before)} -> ${shown(after)}`);
}

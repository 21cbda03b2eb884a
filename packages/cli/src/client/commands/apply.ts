import type { Applied, FieldChange } from "@millrace/api";
import { nameOf, type ResourceName, type Selector } from "@millrace/model";
import { printable, shorten } from "@millrace/model/text";
import {
  awaitEffect,
  findSurplus,
  qualifiedName,
  UsageError,
  UserError,
} from "@millrace/operations";
import { previewApply, strictFailure } from "@millrace/operations/manifests";
import { print } from "../../terminal/output.ts";
import { tellWrapped } from "../../terminal/wrap.ts";
import { clientOf } from "../connect.ts";
import {
  loadManifests,
  type ManifestFlags,
  show,
  showRefusal,
  storeManifests,
} from "../input/manifests.ts";
import { type DeleteFlags, deletable, removeEach } from "./delete.ts";

export type ApplyFlags = DeleteFlags &
  ManifestFlags & {
    readonly wait?: boolean;
    readonly dryRun?: boolean;
    readonly strict?: boolean;
    readonly prune?: boolean;
    readonly selector?: Selector;
  };

export async function apply(flags: ApplyFlags): Promise<void> {
  const { selector, dryRun = false, strict = false } = flags;
  if ((flags.prune ?? false) !== (selector !== undefined)) {
    throw new UsageError("--prune and -l go together: -l says which resources the files stand for");
  }
  const client = clientOf(flags);
  const { manifests, warnings: inFiles } = await loadManifests(flags, "applied");
  const wanted = manifests.map(({ manifest }) => nameOf(manifest));

  // The deletions are checked before anything is stored, so that a refusal changes nothing.
  const surplus = selector ? await findSurplus(client, wanted, selector, flags.namespace) : [];
  const pruned = await deletable(client, surplus, flags);

  if (dryRun || strict) {
    const preview = await previewApply(client, manifests, { pruned, strict }).catch(
      showRefusal(manifests),
    );
    if (dryRun) printChanges(preview.applied, pruned);
    show(preview.warnings);
    const warnings = [...inFiles, ...preview.warnings];
    if (strict && warnings.length > 0) {
      throw new UserError(strictFailure(warnings) + (dryRun ? "" : ", so none of them is applied"));
    }
    if (dryRun) return;
  }

  const sinceMs = performance.now();
  const applied = await storeManifests(client, manifests, pruned);
  for (const each of applied) print(`${qualifiedName(each)} ${each.action}`);
  // What replaces a pruned resource must be in effect first, or events would fall between the two.
  if (flags.wait || pruned.length > 0)
    await awaitEffect(client, applied, flags.timeout, { sinceMs, onWaiting: tellWrapped });
  await removeEach(client, pruned, flags);
}

function printChanges(applied: readonly Applied[], pruned: readonly ResourceName[]): void {
  for (const each of applied) print(changesText(each));
  for (const name of pruned) print(`${qualifiedName(name)} would be deleted`);
}

function changesText(applied: Applied): string {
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

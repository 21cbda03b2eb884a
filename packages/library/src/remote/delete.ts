import { nameOf } from "@millrace/model";
import { deleteAndWait, planRemoval, removeAll } from "@millrace/operations";
import type { DeleteOptions, DeleteResult, Manifests } from "../client-types.ts";
import { checkKeys, timeoutOf } from "./arguments.ts";
import type { Gateway } from "./gateway.ts";
import { loadManifests } from "./manifests.ts";
import { presentName } from "./present.ts";

/** Deletes one target, or all that the manifests define. Only the latter has a result. */
export async function remove(
  gateway: Gateway,
  what: string | Manifests | readonly Manifests[],
  options: DeleteOptions = {},
): Promise<DeleteResult | undefined> {
  checkKeys(options, ["force", "timeoutMs"]);
  const deletion = { force: options.force === true, timeoutMs: timeoutOf(options) };
  if (typeof what === "string") {
    await deleteAndWait(gateway.api, gateway.nameOf(what), deletion);
    return undefined;
  }

  const { manifests } = await loadManifests(what, gateway.namespace, "delete");
  const names = manifests.map(({ manifest }) => nameOf(manifest));
  const { present } = await planRemoval(gateway.api, names, deletion.force);
  const warnings = await removeAll(gateway.api, present, deletion);
  return { deleted: present.map(presentName), warnings };
}

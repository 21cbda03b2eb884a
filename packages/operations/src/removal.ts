/** Deleting several resources together, as `delete -f` and `apply --prune` do. */

import { ApiError, type Client, type Served } from "@millrace/api";
import {
  channelOf,
  DELETING_ORDER,
  flowOf,
  isPassive,
  isReady,
  isSubscription,
  keyOf,
  nameOf,
  type ResourceName,
  type Selector,
  SUBSCRIPTION_KINDS,
  sameName,
} from "@millrace/model";
import { qualifiedName } from "./target.ts";
import { type DeleteOptions, deleteAndWait } from "./waiting/deletion.ts";

interface Removal {
  /** In the order to delete them in. */
  readonly present: readonly ResourceName[];
  readonly absent: readonly ResourceName[];
}

/** What matches `selector` and is not `wanted`, in `namespace` and in the namespaces of `wanted`. */
export async function findSurplus(
  client: Client,
  wanted: readonly ResourceName[],
  selector: Selector,
  namespace: string,
): Promise<ResourceName[]> {
  const namespaces = new Set([namespace, ...wanted.map((name) => name.namespace)]);
  const summaries = await Promise.all(
    [...namespaces].map((each) => client.summaries({ namespace: each })),
  );
  const kept = new Set(wanted.map(keyOf));
  return summaries
    .flat()
    .filter(({ resource }) => selector(resource.metadata.labels))
    .map(({ resource }) => nameOf(resource))
    .filter((name) => !kept.has(keyOf(name)));
}

/** Tries each deletion as a dry run, so that a refusal leaves the whole set working. */
export async function planRemoval(
  client: Client,
  names: readonly ResourceName[],
  force: boolean | undefined,
): Promise<Removal> {
  const present: ResourceName[] = [];
  const absent: ResourceName[] = [];
  for (const name of DELETING_ORDER.flatMap((kind) => names.filter((each) => each.kind === kind))) {
    try {
      await client.delete(name, { force, dryRun: true });
      present.push(name);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 404)) throw error;
      absent.push(name);
    }
  }
  return { present, absent };
}

interface RemoveOptions extends DeleteOptions {
  readonly onDeleted?: (name: ResourceName) => void;
}

/** Deletes them in turn. Resolves to a warning for each resource that is left holding its events. */
export async function removeAll(
  client: Client,
  names: readonly ResourceName[],
  options: RemoveOptions,
): Promise<string[]> {
  for (const name of names) {
    await deleteAndWait(client, name, options);
    options.onDeleted?.(name);
  }
  return warningsOfHeld(client, names);
}

async function warningsOfHeld(client: Client, deleted: readonly ResourceName[]): Promise<string[]> {
  const needed = deleted.filter((name) => isPassive(name) || name.kind === "Broker");
  if (needed.length === 0) return [];
  const summaries = await Promise.all(SUBSCRIPTION_KINDS.map((kind) => client.summaries({ kind })));
  const subscriptions = summaries.flat().map(({ resource }) => resource);
  const warnings = needed.flatMap((name) => {
    const shown = deleted.length === 1 ? "it" : qualifiedName(name);
    return subscriptions
      .filter((subscription) => isHeldFor(subscription, name))
      .map((subscription) => qualifiedName(flowOf(subscription) ?? nameOf(subscription)))
      .map(
        (held) => `${held} still refers to ${shown}, and holds events until it is applied again`,
      );
  });
  return [...new Set(warnings)];
}

/** A deleted Broker's own Triggers hold nothing, since their events went with it. */
function isHeldFor(resource: Served, deleted: ResourceName): boolean {
  if (!isSubscription(resource) || sameName(channelOf(resource), deleted)) return false;
  const { status } = resource;
  return !isReady(status) && (status.inputs ?? []).some((input) => sameName(input, deleted));
}

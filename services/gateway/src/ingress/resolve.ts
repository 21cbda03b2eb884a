/** Ingress, stage 1: which resource a request is addressed to, and whether that resource exists. */

import { ApiError } from "@millrace/api";
import {
  type Addressable,
  ADDRESSABLE_KINDS,
  channelAt,
  displayName,
  isRetiring,
  KINDS,
  ownerOf,
  type ResourceName,
  traitsOf,
} from "@millrace/model";
import type { ReadinessProbe } from "@millrace/runtime";
import type { Store } from "@millrace/store";
import { notFound } from "../resources/read/lookup.ts";

const ADDRESS = /^\/([a-z]+)\/([^/?]+)\/([^/?]+)\/?(?:\?|$)/;
const KIND_BY_PLURAL = new Map(ADDRESSABLE_KINDS.map((kind) => [KINDS[kind].plural, kind]));

/**
 * Returns undefined if the URL is not an ingress address. Percent escapes are not decoded: no valid
 * name needs one, so a name that has one simply matches no resource.
 */
export function resolveAddress(url: string): Addressable | undefined {
  const [, plural = "", namespace = "", name = ""] = ADDRESS.exec(url) ?? [];
  const kind = KIND_BY_PLURAL.get(plural);
  return kind && { kind, namespace, name };
}

/** Whether this gateway's cache has the resource and its Channel. This is the usual case. */
export function isCached(store: Store, to: Addressable): boolean {
  return exists(store, to) && channelAt(store.resources, to) !== undefined;
}

/**
 * Brings the cache up to date, since another gateway may have stored the resource a moment ago.
 * Throws if the resource is still missing.
 */
export async function confirmExists(
  store: Store,
  to: ResourceName,
  probe: ReadinessProbe,
): Promise<void> {
  // A gateway that is not ready may still be applying the manifests that it was started with. It
  // answers 503 instead of 404, because a producer retries after 503 and gives up after 404.
  const problem = probe();
  await store.resources.sync();
  if (exists(store, to)) return;
  if (problem === undefined) throw notFound(to);
  throw new ApiError(
    503,
    `${displayName(to)} is not there, and the gateway is not ready: ${problem}`,
  );
}

/** Refuses the address of a Channel that may hold only events whose signature was verified. */
export function checkOpen({ resources }: Store, to: Addressable): void {
  const resource = resources.get(to);
  const owner = resource && ownerOf(resource);
  if (owner === undefined || !("verifiesSenders" in traitsOf(owner.kind))) return;
  throw new ApiError(403, `${displayName(to)} takes events only through ${displayName(owner)}`);
}

function exists({ resources }: Store, to: ResourceName): boolean {
  const resource = resources.get(to);
  return resource !== undefined && !isRetiring(resource);
}

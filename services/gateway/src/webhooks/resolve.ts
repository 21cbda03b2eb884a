/** Webhooks, stage 1: which WebhookSource a request is addressed to. */

import { entryOf, isRetiring, type ResourceName, type WebhookSource } from "@millrace/model";
import type { ReadinessProbe } from "@millrace/runtime";
import type { Store } from "@millrace/store";
import { confirmExists } from "../ingress/resolve.ts";
import { notFound } from "../resources/read/lookup.ts";

export type SourceName = ResourceName<"WebhookSource">;

const ADDRESS = /^\/webhooks\/([^/?]+)\/([^/?]+)\/?(?:\?|$)/;

/** Returns undefined if the URL is not a webhook's address. */
export function resolveSourceName(url: string): SourceName | undefined {
  const [, namespace, name] = ADDRESS.exec(url) ?? [];
  return namespace && name ? { kind: "WebhookSource", namespace, name } : undefined;
}

/** The source, if this gateway's cache has it and its Channel. This is the usual case. */
export function cachedSource({ resources }: Store, name: SourceName): WebhookSource | undefined {
  const source = resources.get(name);
  return source && !isRetiring(source) && resources.get(entryOf(name)) ? source : undefined;
}

/** Brings the cache up to date, and throws if the source is still missing or is being deleted. */
export async function confirmedSource(
  store: Store,
  name: SourceName,
  probe: ReadinessProbe,
): Promise<WebhookSource> {
  await confirmExists(store, name, probe);
  const source = store.resources.get(name);
  if (source === undefined) throw notFound(name);
  return source;
}

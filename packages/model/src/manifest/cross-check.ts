/** Checks that need more than one manifest. */

import { isChannel, isSubscription } from "../kinds/roles.ts";
import { traitsOf } from "../kinds/table.ts";
import { channelDelivery } from "../policy/delivery.ts";
import type { DeliverySpec } from "../policy/spec.ts";
import { keyOf } from "../resource/catalog.ts";
import { displayName, type Manifest, nameOf } from "../resource/resource.ts";
import { channelOf } from "../resource/subscription.ts";
import { type Diagnostic, formatPlace, type Place } from "./diagnostics/diagnostic.ts";
import { type FieldPath, finding } from "./diagnostics/finding.ts";

export interface LocatedManifest {
  readonly manifest: Manifest;
  /** The place of the field, or of the nearest of its parents that was written. */
  readonly locate: (path: FieldPath) => Place;
}

const NAME: FieldPath = ["metadata", "name"];

function definedTwice(first: LocatedManifest, second: LocatedManifest): Diagnostic {
  const name = nameOf(second.manifest);
  const subject = `${displayName(name)} in namespace ${name.namespace}`;
  const message = `${subject} is defined twice: here and at ${formatPlace(first.locate(NAME))}`;
  return { severity: "error", place: second.locate(NAME), message };
}

function setsOnlySink({ deadLetterSink, ...others }: DeliverySpec = {}): boolean {
  return deadLetterSink !== undefined && Object.keys(others).length === 0;
}

/** The fields that ask for retries, as one would write them. */
function retriesIn({ retry, retryFor }: DeliverySpec): string[] {
  if (retry === 0) return [];
  return Object.entries({ retry, retryFor })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `"${name}: ${value}"`);
}

/** The settings that a resource would use if it had no `delivery`, and where they come from. */
function fallbackOf(
  manifest: Manifest,
  byKey: ReadonlyMap<string, LocatedManifest>,
): { readonly source: string; readonly delivery: DeliverySpec } | undefined {
  if (isChannel(manifest)) {
    return {
      source: `a ${manifest.kind}'s default`,
      delivery: traitsOf(manifest.kind).delivery({}),
    };
  }
  if (!isSubscription(manifest)) return undefined;
  const name = channelOf(manifest);
  const channel = byKey.get(keyOf(name))?.manifest;
  if (channel === undefined || !isChannel(channel)) return undefined;
  return { source: displayName(name), delivery: channelDelivery(channel) };
}

/** As in Knative, any `delivery` cancels the retries that would otherwise be inherited. */
function lostRetries(
  { manifest, locate }: LocatedManifest,
  byKey: ReadonlyMap<string, LocatedManifest>,
): Diagnostic[] {
  if (!("delivery" in manifest.spec) || !setsOnlySink(manifest.spec.delivery)) return [];
  const fallback = fallbackOf(manifest, byKey);
  const retries = retriesIn(fallback?.delivery ?? {});
  if (fallback === undefined || retries.length === 0) return [];

  const { path, message } = finding(
    ["spec", "delivery"],
    `sets only a deadLetterSink, so the retries of ${fallback.source} are not inherited; ` +
      `add ${retries.join(" and ")} here to keep them`,
  );
  return [{ severity: "warning", place: locate(path), message }];
}

/** Keeps the first definition of each resource. */
export function crossCheck(all: readonly LocatedManifest[]): {
  readonly manifests: readonly LocatedManifest[];
  readonly diagnostics: readonly Diagnostic[];
} {
  const byKey = new Map<string, LocatedManifest>();
  const duplicates: Diagnostic[] = [];
  for (const located of all) {
    const key = keyOf(nameOf(located.manifest));
    const first = byKey.get(key);
    if (first === undefined) byKey.set(key, located);
    else duplicates.push(definedTwice(first, located));
  }
  const manifests = [...byKey.values()];
  const warnings = manifests.flatMap((located) => lostRetries(located, byKey));
  return { manifests, diagnostics: [...duplicates, ...warnings] };
}

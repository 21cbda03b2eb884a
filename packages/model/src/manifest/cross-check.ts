/** Checks that need more than one manifest. */

import { displayName, type Manifest, nameOf, type ResourceName } from "../resource.ts";
import { type Diagnostic, formatPlace, type Place } from "./diagnostic.ts";
import { type FieldPath, finding } from "./finding.ts";

export interface LocatedManifest {
  readonly manifest: Manifest;
  /** The place of the field, or of the nearest of its parents that was written. */
  readonly locate: (path: FieldPath) => Place;
}

const NAME: FieldPath = ["metadata", "name"];

function keyOf({ kind, namespace, name }: ResourceName): string {
  return `${kind}/${namespace}/${name}`;
}

function definedTwice(first: LocatedManifest, second: LocatedManifest): Diagnostic {
  const name = nameOf(second.manifest);
  const subject = `${displayName(name)} in namespace ${name.namespace}`;
  const message = `${subject} is defined twice: here and at ${formatPlace(first.locate(NAME))}`;
  return { severity: "error", place: second.locate(NAME), message };
}

/** As in Knative, any `delivery` on a Subscription cancels its Channel's retries. */
function lostRetries(
  located: LocatedManifest,
  byKey: ReadonlyMap<string, LocatedManifest>,
): Diagnostic[] {
  const { kind, metadata, spec } = located.manifest;
  if (kind !== "Subscription") return [];
  const { deadLetterSink, ...policy } = spec.delivery ?? {};
  if (deadLetterSink === undefined || Object.keys(policy).length > 0) return [];

  const name: ResourceName = { ...spec.channel, namespace: metadata.namespace };
  const channel = byKey.get(keyOf(name))?.manifest;
  if (channel?.kind !== "Channel") return [];
  const { delivery, channelTemplate } = channel.spec;
  const retry = delivery?.retry ?? channelTemplate?.spec?.delivery?.retry ?? 0;
  if (retry === 0) return [];

  const { path, message } = finding(
    ["spec", "delivery"],
    `sets only a deadLetterSink, so the retries of ${displayName(name)} are not inherited; ` +
      `add "retry: ${retry}" here to keep them`,
  );
  return [{ severity: "warning", place: located.locate(path), message }];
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

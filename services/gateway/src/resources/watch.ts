import type { Scope, Served } from "@millrace/api";
import { apiVersionOf, equalJson, nameOf, type ResourceName } from "@millrace/model";
import type { Store } from "@millrace/store";
import type { LineWriter } from "../http/lines.ts";
import { onChanges } from "./changes.ts";
import { inScope, isWithin } from "./lookup.ts";
import type { Selection } from "./selectors.ts";

export interface WatchEvent {
  readonly type: "ADDED" | "MODIFIED" | "DELETED";
  readonly object: object;
}

export interface Watch {
  readonly scope: Scope;
  readonly selection: Selection;
  /** What the client would get now, if it asked for a list. */
  readonly list: () => Served[];
  /** The version that the client already knows. Zero for none. */
  readonly since: number;
}

/**
 * Sends the difference between what the client was last told and what is so now. States in
 * between may be skipped, so a slow client costs no memory.
 */
export function watch(store: Store, request: Watch, writer: LineWriter<WatchEvent>): void {
  const current = (): Map<string, Served> =>
    new Map(request.list().map((object) => [object.metadata.uid, object]));

  let told = current();
  let behind = false;
  let sending = false;

  async function send(first: readonly WatchEvent[]): Promise<void> {
    sending = true;
    for (const event of first) await writer.write(event);
    while (behind && writer.isOpen) {
      behind = false;
      const before = told;
      told = current();
      for (const event of differences(before, told)) await writer.write(event);
    }
    sending = false;
  }

  writer.onClose(
    onChanges(store, () => {
      behind = true;
      if (!sending) void send([]);
    }),
  );
  void send(missed(store, request, [...told.values()]));
}

/** Old labels are not kept, so this also names what may never have been selected. */
function departed({ resources }: Store, { scope, selection, since }: Watch): ResourceName[] {
  if (since === 0) return [];
  const unselected = inScope(resources, scope).filter(
    (each) => resources.versionsOf(each).spec > since && !selection.byLabel(each.metadata.labels),
  );
  return [...resources.removedSince(since), ...unselected.map(nameOf)].filter(
    (name) => isWithin(scope, name) && selection.byName(name),
  );
}

function missed(store: Store, request: Watch, served: readonly Served[]): WatchEvent[] {
  const { since } = request;
  const deletions = departed(store, request).map(({ kind, ...name }): WatchEvent => {
    const metadata = { ...name, resourceVersion: String(since) };
    return { type: "DELETED", object: { apiVersion: apiVersionOf(kind), kind, metadata } };
  });

  // No history is kept, so a first spec whose labels have changed also counts as new.
  const isNew = (object: Served): boolean =>
    since === 0 ||
    (object.metadata.generation === 1 && store.resources.versionsOf(object).spec > since);
  const changes = oldestFirst(served)
    .filter((object) => versionOf(object) > since)
    .map((object): WatchEvent => ({ type: isNew(object) ? "ADDED" : "MODIFIED", object }));
  return [...deletions, ...changes];
}

function differences(before: Map<string, Served>, after: Map<string, Served>): WatchEvent[] {
  const events: WatchEvent[] = [];
  for (const [uid, object] of before) {
    if (!after.has(uid)) events.push({ type: "DELETED", object });
  }
  for (const object of oldestFirst([...after.values()])) {
    const old = before.get(object.metadata.uid);
    if (!equalJson(old, object)) events.push({ type: old ? "MODIFIED" : "ADDED", object });
  }
  return events;
}

/** A client that is cut off goes on from the version of its last event, and must skip none. */
function oldestFirst(served: readonly Served[]): Served[] {
  return served.toSorted((a, b) => versionOf(a) - versionOf(b));
}

function versionOf({ metadata }: Served): number {
  return Number(metadata.resourceVersion);
}

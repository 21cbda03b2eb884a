import { ApiError, type Served } from "@millrace/api";
import {
  equalJson,
  isReady,
  keyOf,
  ownerOf,
  type Resource,
  type ResourceName,
} from "@millrace/model";
import type { Store } from "@millrace/store";
import type { LineWriter } from "../../http/lines.ts";
import { type CallerScope, inScope, isWithin } from "../../resources/read/lookup.ts";
import type { Presenter } from "../../resources/read/present.ts";
import { onChanges } from "../../resources/wait/changes.ts";
import type { Selection } from "../selectors.ts";
import type { History, Transition } from "./history.ts";
import type { WatchOptions } from "./options.ts";

export interface WatchEvent {
  readonly type: Change["type"] | "BOOKMARK" | "ERROR";
  readonly object: object;
}

interface Change {
  readonly type: "ADDED" | "MODIFIED" | "DELETED";
  readonly object: Served;
}

export interface Watch extends WatchOptions {
  readonly store: Store;
  readonly history: History;
  readonly scope: CallerScope;
  readonly selection: Selection;
  readonly type: { readonly apiVersion: string; readonly kind: string };
  readonly present: Presenter;
  /** What the client would get now, if it asked for a list. */
  readonly list: () => Served[];
  /** The form in which the client wants each resource: as it is, or as a Table. */
  readonly shape: (resource: Served) => object;
}

/** What a client knows: its resources by uid, as they were at one version of the store. */
interface View {
  readonly version: number;
  readonly served: ReadonlyMap<string, Served>;
}

const BOOKMARK_EVERY_MS = 60_000;
const END_OF_INITIAL_EVENTS = { "k8s.io/initial-events-end": "true" };

/**
 * Sends the difference between what the client was last told and what is so now. States in
 * between may be skipped, so a slow client costs no memory.
 */
export function watch(request: Watch, writer: LineWriter<WatchEvent>): void {
  const { store, wantsBookmarks, timeoutMs } = request;
  if (isExpired(request)) {
    void writer.write(expiry(request)).then(() => writer.end());
    return;
  }

  let told = viewOf(request);
  const due = { look: false, bookmark: false, end: false };
  let sending = false;

  function nextEvents(): WatchEvent[] {
    const before = told;
    told = viewOf(request);
    const marks = due.bookmark ? [bookmark(request, told)] : [];
    due.look = due.bookmark = false;
    return [...eventsOf(request, differences(request, before, told)), ...marks];
  }

  async function send(first: readonly WatchEvent[]): Promise<void> {
    sending = true;
    for (const event of first) await writer.write(event);
    while (due.look && writer.isOpen) {
      for (const event of nextEvents()) await writer.write(event);
    }
    if (due.end) writer.end();
    sending = false;
  }

  function wake(more: Partial<typeof due> = {}): void {
    Object.assign(due, more, { look: true });
    if (!sending) void send([]);
  }

  writer.onClose(onChanges(store, wake));
  if (wantsBookmarks) {
    const timer = setInterval(wake, BOOKMARK_EVERY_MS, { bookmark: true });
    writer.onClose(() => clearInterval(timer));
  }
  if (timeoutMs !== undefined) {
    const timer = setTimeout(wake, timeoutMs, { bookmark: wantsBookmarks, end: true });
    writer.onClose(() => clearTimeout(timer));
  }
  void send(opening(request, told));
}

function viewOf({ store, list }: Watch): View {
  const served = new Map(list().map((object) => [object.metadata.uid, object]));
  return { version: store.resources.version, served };
}

function isExpired({ store, history, since, initialEvents }: Watch): boolean {
  if (since > store.resources.version) return true;
  return since > 0 && initialEvents === "none" && !history.reaches(since);
}

/** Kubernetes' clients answer this by listing again. */
function expiry({ since }: Watch): WatchEvent {
  const message = `the changes since resourceVersion ${since} are not known; list again`;
  return { type: "ERROR", object: new ApiError(410, message, { reason: "Expired" }).toStatus() };
}

function opening(request: Watch, now: View): WatchEvent[] {
  const { since, initialEvents } = request;
  if (initialEvents === "none") return since === 0 ? [] : eventsOf(request, missed(request, now));

  const all = [...now.served.values()].map((object): Change => ({ type: "ADDED", object }));
  const marks = initialEvents === "plain" ? [] : [bookmark(request, now, END_OF_INITIAL_EVENTS)];
  return [...eventsOf(request, all), ...marks];
}

function bookmark({ type }: Watch, { version }: View, annotations?: object): WatchEvent {
  const metadata = { resourceVersion: String(version), annotations };
  return { type: "BOOKMARK", object: { ...type, metadata } };
}

/** Oldest first: a client that is cut off goes on from its last event, and must skip none. */
function eventsOf({ shape }: Watch, changes: readonly Change[]): WatchEvent[] {
  return changes
    .toSorted((a, b) => versionOf(a.object) - versionOf(b.object))
    .map(({ type, object }) => ({ type, object: shape(object) }));
}

function differences(request: Watch, before: View, after: View): Change[] {
  const gone = [...before.served.values()].filter((each) => !after.served.has(each.metadata.uid));
  const changes = [...after.served.values()].flatMap((object): Change[] => {
    const old = before.served.get(object.metadata.uid);
    return equalJson(old, object) ? [] : [{ type: old ? "MODIFIED" : "ADDED", object }];
  });
  return [...deletions(request, gone, before.version), ...changes];
}

/** What has happened since the version at which the client resumes. */
function missed(request: Watch, now: View): Change[] {
  const { history, since, present } = request;
  // A name's first transition tells what held it when the client last looked.
  const first = new Map<string, Transition>();
  const moved = new Set<string | undefined>();
  for (const transition of history.since(since)) {
    if (!first.has(keyOf(transition.name))) first.set(keyOf(transition.name), transition);
    moved.add(transition.after?.uid);
  }
  const known = new Map<string, Resource>();
  for (const { name, before } of first.values()) {
    if (before && selects(request, name, before.metadata)) known.set(before.metadata.uid, before);
  }

  const gone = [...known.values()].filter(({ metadata }) => !now.served.has(metadata.uid));
  const mayHaveChanged = changedSince(request);
  const changes = [...now.served.values()].flatMap((object): Change[] => {
    const { uid } = object.metadata;
    if (moved.has(uid) && !known.has(uid)) return [{ type: "ADDED", object }];
    return mayHaveChanged(object) ? [{ type: "MODIFIED", object }] : [];
  });
  return [...deletions(request, gone.map(present), since), ...changes];
}

/** Ready also follows from a resource's children and references, which leave its version alone. */
function changedSince({ store: { resources }, since }: Watch): (object: Served) => boolean {
  if (since === resources.version) return () => false;
  const isWritten = (resource: Resource): boolean =>
    Object.values(resources.versionsOf(resource)).some((version) => version > since);
  const owners = new Set(
    inScope(resources, {})
      .filter(isWritten)
      .map((child) => ownerOf(child)?.uid),
  );
  const isOvertaken = (object: Served): boolean =>
    isReady(resources.recordOf(object)?.status) && !isReady(object.status);
  // Its Ready follows its sink, and nothing is stored that would tell when that last changed.
  const followsSink = ({ kind, spec }: Served): boolean =>
    kind === "EventTransform" && spec.sink !== undefined;
  return (object) =>
    versionOf(object) > since ||
    owners.has(object.metadata.uid) ||
    isOvertaken(object) ||
    followsSink(object);
}

/** Each carries the version at which it left the watch, or `since` where that is not known. */
function deletions(request: Watch, gone: readonly Served[], since: number): Change[] {
  if (gone.length === 0) return [];
  const leftAt = new Map<string | undefined, number>();
  for (const { name, version, before, after } of request.history.since(since).toReversed()) {
    if (!selects(request, name, after)) leftAt.set(before?.metadata.uid, version);
  }
  return gone.map((last) => {
    const resourceVersion = String(leftAt.get(last.metadata.uid) ?? since);
    const object = { ...last, metadata: { ...last.metadata, resourceVersion } } as Served;
    return { type: "DELETED", object };
  });
}

function selects(
  { scope, selection }: Watch,
  name: ResourceName,
  metadata: Transition["after"],
): boolean {
  if (metadata === undefined || !isWithin(scope, name)) return false;
  return selection.byName(name) && selection.byLabel(metadata.labels);
}

function versionOf({ metadata }: Served): number {
  return Number(metadata.resourceVersion);
}

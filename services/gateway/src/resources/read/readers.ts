import type { Place, Target } from "@millrace/api";
import {
  addressesOf,
  type AnyChannel,
  type AnySubscription,
  type Catalog,
  channelOf,
  displayName,
  flowOf,
  flowOfChildName,
  hasRouter,
  isChannel,
  isFlow,
  isOrdered,
  isRouted,
  nameOf,
  pauseOf,
  replyDestinationOf,
  type Resource,
  type ResourceName,
  STEP_ANNOTATION,
  streamIdOf,
  subscriptionsIn,
} from "@millrace/model";
import type { RecordedReader, Store } from "@millrace/store";
import { mustPickStages } from "./steps.ts";

/** One consumer, as `find`, `tail` and replay see it, whatever kind of resource it serves. */
export interface Reader {
  readonly resource: Resource;
  readonly uid: string;
  readonly place: Place;
  readonly channelUid: string;
  /** The subjects on which new events reach it. */
  readonly addresses: readonly string[];
  /** The subject on which its own dead letters come back. */
  readonly replays: string;
  /** New events after this sequence are not for it, though its consumer sees them. */
  readonly cutoff?: number;
  /**
   * Whether it takes the place of the filter in a branch that has none, and so calls no service.
   */
  readonly isRelay: boolean;
  readonly isPaused: boolean;
  readonly isOrdered: boolean;
}

/** The subscriptions that belong to a resource, or to one step of it. */
export function subscriptionsAt(
  catalog: Catalog,
  resource: Resource,
  step: string | undefined,
): readonly AnySubscription[] {
  const all = subscriptionsIn(resource, catalog);
  if (step === undefined) return all;
  const picked = new Set(mustPickStages(catalog, resource, step).map((each) => each.subscription));
  return all.filter(({ metadata }) => picked.has(metadata.name));
}

/** A resource's consumers, in the order that events pass them. A Broker's router comes first. */
export function readersOf(store: Store, of: Resource, step?: string): Reader[] {
  const { resources } = store;
  const readers = subscriptionsAt(resources, of, step).flatMap((resource): Reader[] => {
    const channel = resources.get(channelOf(resource));
    if (channel === undefined) return [];
    const isFilter = resource.part?.role === "filter";
    const reader = {
      ...readerAt(store, resource, channel, streamIdOf(channel)),
      cutoff: isFilter ? resource.part?.cutoff : undefined,
      isRelay: isFilter && replyDestinationOf(resource) === undefined,
      isPaused: pauseOf(resource, resources) !== undefined,
      isOrdered: isOrdered(resource, channel),
    };
    return [reader];
  });
  return isChannel(of) && hasRouter(of)
    ? [readerAt(store, of, of, of.metadata.uid), ...readers]
    : readers;
}

function readerAt(
  { layout }: Store,
  resource: Resource,
  channel: AnyChannel,
  channelUid: string,
): Reader {
  const { uid, annotations } = resource.metadata;
  const outer = isRouted(resource) ? [] : addressesOf(channel);
  return {
    resource,
    uid,
    place: placeOf(nameOf(resource), annotations?.[STEP_ANNOTATION]),
    channelUid,
    addresses: [
      ...outer.map((address) => layout.address(address)),
      layout.consumerSubject(channelUid, uid),
    ],
    replays: layout.replay(channelUid, uid),
    isRelay: false,
    isPaused: false,
    isOrdered: false,
  };
}

export function byChannel(readers: readonly Reader[]): Map<string, Reader[]> {
  const groups = new Map<string, Reader[]>();
  for (const reader of readers) {
    const group = groups.get(reader.channelUid) ?? [];
    group.push(reader);
    groups.set(reader.channelUid, group);
  }
  return groups;
}

export function isFor(reader: Reader, message: { subject: string; sequence: number }): boolean {
  const { addresses, replays, cutoff = Number.POSITIVE_INFINITY } = reader;
  const { subject, sequence } = message;
  return subject === replays || (sequence <= cutoff && addresses.includes(subject));
}

/** Whether other readers get the same messages. Each Trigger has copies of its own. */
export function isShared({ resource }: Reader): boolean {
  return !isRouted(resource);
}

export function recordedReaderOf({ resource, uid, place, channelUid }: Reader): RecordedReader {
  return { ...nameOf(resource), uid, step: place.step, stream: channelUid };
}

/** The plainest name under which a command reaches this reader alone. A router has none. */
export function targetOf({ resource }: Reader): Target | undefined {
  if (isChannel(resource)) return undefined;
  const { part } = resource;
  const parent = flowOf(resource);
  // A former step's label may be another step's by now, and a branch's label also means its filter.
  if (!parent || !part || part.cutoff !== undefined || part.role === "filter")
    return nameOf(resource);
  return isFlow(parent) ? { ...parent, step: part.label } : parent;
}

export function placeOf(name: ResourceName, step: string | undefined): Place {
  const flow = flowOfChildName(name);
  const { namespace, kind } = name;
  return { namespace, kind, subscription: name.name, flow: flow && displayName(flow), step };
}

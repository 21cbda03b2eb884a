import { mayUseNamespace } from "@millrace/api";
import {
  allChannels,
  type HistoryPolicy,
  historyOfStream,
  homeOf,
  isChannel,
  ownerOfStreamId,
  type Resource,
  streamIdOf,
  isWaitStreamId,
} from "@millrace/model";
import {
  type ConsumerState,
  mapConcurrently,
  type Snapshot,
  type Store,
  snapshotOf,
  type Unfinished,
  unfinishedOf,
} from "@millrace/store";
import { type Reader, readersOf } from "../resources/read/readers.ts";

/** One of a channel's streams, as one request sees it. */
export interface StreamView {
  readonly id: string;
  /** The flow or source that its channel is part of, or else that channel. */
  readonly home: Resource;
  readonly policy: HistoryPolicy;
  readonly snapshot: Snapshot;
  /** By uid. */
  readonly readers: ReadonlyMap<string, Reader>;
  readonly consumers: ReadonlyMap<string, ConsumerState>;
}

export function allStreams(store: Store): string[] {
  return streamsIn(store, undefined);
}

/** The ids of the streams in one namespace, or in all. */
export function streamsIn({ resources }: Store, namespace: string | undefined): string[] {
  return allChannels(resources)
    .filter(({ metadata }) => namespace === undefined || metadata.namespace === namespace)
    .flatMap((channel) => [...new Set([channel.metadata.uid, streamIdOf(channel)])]);
}

/** As {@link streamsIn}, with the streams in which steps that wait keep events. */
export async function everyStreamIn(
  store: Store,
  namespace: string | undefined,
): Promise<string[]> {
  const isWithin = (id: string): boolean =>
    namespace === undefined ||
    store.resources.withUid(ownerOfStreamId(id))?.metadata.namespace === namespace;
  const ofWaits = (await store.channels.allUids()).filter(isWaitStreamId).filter(isWithin);
  return [...streamsIn(store, namespace), ...ofWaits];
}

/** Reads each stream's state once for a request, when it is first needed. */
export class Views {
  readonly store: Store;
  /** If set, the request sees no stream and no record of any other namespace. */
  readonly namespaces?: readonly string[];
  readonly #views = new Map<string, Promise<StreamView | undefined>>();
  readonly #unfinished = new Map<ConsumerState, Promise<Unfinished>>();

  constructor(store: Store, namespaces?: readonly string[]) {
    this.store = store;
    this.namespaces = namespaces;
  }

  /** Rises whenever something further has been read. */
  get reads(): number {
    return this.#views.size + this.#unfinished.size;
  }

  /** Undefined if the stream is gone, or is not for this request to see. */
  of(id: string): Promise<StreamView | undefined> {
    const view = this.#views.get(id) ?? this.#read(id);
    this.#views.set(id, view);
    return view;
  }

  /** Those of the streams that are still there, in any order. */
  async all(ids: readonly string[]): Promise<StreamView[]> {
    const found: StreamView[] = [];
    await mapConcurrently(ids, async (id) => {
      const view = await this.of(id);
      if (view) found.push(view);
    });
    return found;
  }

  unfinishedAt({ id }: StreamView, consumer: ConsumerState): Promise<Unfinished> {
    const address = this.store.consumers.ofEvents(id, consumer.uid);
    const unfinished =
      this.#unfinished.get(consumer) ?? unfinishedOf(this.store, address, consumer, { rounds: 2 });
    this.#unfinished.set(consumer, unfinished);
    return unfinished;
  }

  async #read(id: string): Promise<StreamView | undefined> {
    const { resources, jetStream } = this.store;
    const channel = resources.withUid(ownerOfStreamId(id));
    if (channel === undefined || !isChannel(channel)) return undefined;
    if (!mayUseNamespace(this, channel.metadata.namespace)) return undefined;
    const snapshot = await snapshotOf(jetStream, id);
    if (snapshot === undefined) return undefined;
    const readers = readersOf(this.store, channel).filter(({ channelUid }) => channelUid === id);
    return {
      id,
      home: homeOf(channel, resources),
      policy: historyOfStream(id, resources),
      snapshot,
      readers: new Map(readers.map((reader) => [reader.uid, reader])),
      consumers: new Map(snapshot.readers.map((consumer) => [consumer.uid, consumer])),
    };
  }
}

import {
  allChannels,
  entryOf,
  flowOf,
  isFlow,
  ownerOfStreamId,
  type Resource,
  schedulingSteps,
} from "@millrace/model";
import { mapConcurrently, NONE_WAITING, type Store, type Waiting } from "@millrace/store";
import { ownersOf } from "../dead-letters/select.ts";

/** What JetStream holds for each resource, by uid, as `get` and `describe` count it. */
export interface MeshStats {
  /** Lacks a resource that has no stream yet. */
  readonly waiting: ReadonlyMap<string, Waiting>;
  /** Has only the steps that wait, and their flows. */
  readonly scheduled: ReadonlyMap<string, number>;
  readonly stored: ReadonlyMap<string, number>;
  readonly deadLetters: ReadonlyMap<string, number>;
  readonly awaitingSink: ReadonlyMap<string, number>;
  /** The letters that count against the limit, those of deleted Subscriptions included. */
  readonly storedLetters: number;
}

export async function readMeshStats(store: Store, signal: AbortSignal): Promise<MeshStats> {
  const [channels, scheduled, letters] = await Promise.all([
    readChannels(store, signal),
    readScheduled(store, signal),
    readLetters(store),
    store.sync(),
  ]);
  return { ...channels, scheduled, ...letters };
}

async function readChannels(
  store: Store,
  signal: AbortSignal,
): Promise<Pick<MeshStats, "waiting" | "stored">> {
  const { resources, bindings } = store;
  const streamStats = await store.streamStats(signal);
  const channels = new Map(allChannels(resources).map((each) => [each.metadata.uid, each]));
  const waiting = new Map<string, Waiting>();
  const stored = new Map<string, number>();

  for (const { channelUid, revision } of bindings.list()) {
    if (streamStats.has(channelUid)) waiting.set(revision.uid, NONE_WAITING);
  }
  for (const [streamId, counted] of streamStats) {
    const channel = channels.get(ownerOfStreamId(streamId));
    if (channel === undefined) continue;
    for (const [consumer, own] of counted.consumers) {
      // A router has its Broker's uid, and its share is in the Broker's sum.
      if (consumer !== streamId) waiting.set(consumer, own);
    }

    const owner = flowOf(channel);
    const holder = (owner && resources.get(owner)) ?? channel;
    const sum = together(waiting.get(holder.metadata.uid) ?? NONE_WAITING, counted);
    waiting.set(holder.metadata.uid, sum);
    if (streamId === channel.metadata.uid && isEntry(channel))
      stored.set(holder.metadata.uid, counted.stored);
  }
  return { waiting, stored };
}

async function readScheduled(store: Store, signal: AbortSignal): Promise<Map<string, number>> {
  const { resources } = store;
  const scheduled = new Map<string, number>();
  await mapConcurrently([...schedulingSteps(resources).values()], async (step) => {
    signal.throwIfAborted();
    const count = (await store.scheduled.countOf(step.channelUid)) ?? 0;
    const flow = flowOf(step.subscription);
    for (const holder of [step.subscription, flow && resources.get(flow)]) {
      const uid = holder?.metadata.uid;
      if (uid !== undefined) scheduled.set(uid, (scheduled.get(uid) ?? 0) + count);
    }
  });
  return scheduled;
}

/** A PingSource has no address, and its ticks are counted where its sink accepts them. */
function isEntry(channel: Resource): boolean {
  const flow = flowOf(channel);
  if (flow === undefined) return true;
  const hasAddress = isFlow(flow) || flow.kind === "WebhookSource";
  return hasAddress && entryOf(flow).name === channel.metadata.name;
}

function together(a: Waiting, b: Waiting): Waiting {
  return { backlog: a.backlog + b.backlog, oldestMs: Math.max(a.oldestMs, b.oldestMs) };
}

async function readLetters(
  store: Store,
): Promise<Omit<MeshStats, "waiting" | "scheduled" | "stored">> {
  const { resources, deadLetterStore, consumers } = store;
  const deadLetters = new Map<string, number>();
  let storedLetters = 0;
  for (const { subscription, letterStream, count } of await deadLetterStore.counts()) {
    if (letterStream === "dead") storedLetters += count;
    for (const owner of ownersOf(resources, subscription)) {
      const uid = resources.get(owner)?.metadata.uid;
      if (uid !== undefined) deadLetters.set(uid, (deadLetters.get(uid) ?? 0) + count);
    }
  }
  const awaitingSink =
    storedLetters > 0 ? await consumers.sinkBacklogs() : new Map<string, number>();
  return { deadLetters, awaitingSink, storedLetters };
}

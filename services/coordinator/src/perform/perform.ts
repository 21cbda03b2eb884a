import { arrivalsStreamIdOf, channelOf, nameOf, type Resource, sameName } from "@millrace/model";
import {
  type LetterStream,
  type Mesh,
  performCommon,
  readFailureInfo,
  type Store,
  type StoredLetter,
} from "@millrace/store";
import { withCutoff } from "../decide/children.ts";
import type { FlowEffect, RetireIfFinished } from "../decide/effects.ts";

export async function performFlow(mesh: Mesh, effect: FlowEffect): Promise<void> {
  const { store } = mesh;
  switch (effect.kind) {
    case "writeChild":
      return store.resources.write(effect.child, effect.previous);
    case "cutOff": {
      const cutoff = await store.channels.lastSequenceOf(effect.entryUid);
      return store.resources.write(withCutoff(effect.subscription, cutoff), effect.subscription);
    }
    case "retireIfFinished":
      if (await isFinished(store, effect)) await performFlow(mesh, effect.retirement);
      return;
    case "erase":
      await store.channels.delete(arrivalsStreamIdOf(effect.resource.metadata.uid));
      return performCommon(mesh, effect);
    default:
      return performCommon(mesh, effect);
  }
}

/**
 * Whether a former stage has no event, dead letter or replay left. The checks follow the direction
 * in which events move, so an event cannot be missed by moving between two of them.
 */
async function isFinished(
  store: Store,
  { subscription, entryStep }: RetireIfFinished,
): Promise<boolean> {
  const { role, cutoff = 0 } = subscription.part ?? {};
  const hasFinished = async (reader: Resource<"Subscription">, upTo: number): Promise<boolean> => {
    const channel = store.resources.get(channelOf(reader));
    return !channel || store.channels.hasFinished(channel.metadata.uid, reader.metadata.uid, upTo);
  };
  if (entryStep && !(await hasFinished(entryStep, cutoff))) return false;

  const channel = store.resources.get(channelOf(subscription));
  // A filter keeps seeing the entry Channel's new events, so only those up to its cutoff count.
  const isDrained = await store.scheduled.isEmptyAround(channel?.metadata.uid ?? "", () =>
    hasFinished(subscription, role === "filter" ? cutoff : Number.POSITIVE_INFINITY),
  );
  if (!isDrained) return false;

  const counts = await store.deadLetterStore.counts();
  const own = counts.filter((each) => sameName(each.subscription, nameOf(subscription)));
  if (own.length > 0 && (await isNeededByLetter(store, subscription))) return false;

  if (channel === undefined) return true;
  const lastReplay = await store.channels.lastReplayOf(
    channel.metadata.uid,
    subscription.metadata.uid,
  );
  return store.scheduled.isEmptyAround(channel.metadata.uid, () =>
    hasFinished(subscription, lastReplay),
  );
}

/**
 * A letter that was undone never goes back to its step. One that a sink has taken is dealt with, unless
 * its run has calls that are still to be undone, which only its step can do.
 */
async function isNeededByLetter(store: Store, step: Resource<"Subscription">): Promise<boolean> {
  // After a failed write, a letter can be in both streams. It then counts as taken.
  const taken = new Set<number>();
  for await (const { id, message } of lettersOf(store, step, "taken")) {
    const { undo = "undone" } = readFailureInfo(message.headers);
    if (undo !== "undone") return true;
    taken.add(id);
  }
  for await (const { id, message } of lettersOf(store, step, "dead")) {
    if (!taken.has(id) && readFailureInfo(message.headers).undo !== "undone") return true;
  }
  return false;
}

async function* lettersOf(
  { deadLetterStore }: Store,
  step: Resource,
  letterStream: LetterStream,
): AsyncGenerator<StoredLetter> {
  const extent = await deadLetterStore.extentOf(letterStream);
  const range = { letterStream, ...extent, subscriptions: [nameOf(step)], headersOnly: true };
  for await (const page of deadLetterStore.read(range)) yield* page;
}

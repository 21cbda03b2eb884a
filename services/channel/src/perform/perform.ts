import {
  type AnyChannel,
  type Binding,
  displayName,
  isRetiring,
  nameOf,
  type Policy,
  streamIdOf,
  timestamp,
  writeRecord,
} from "@millrace/model";
import { messageOf } from "@millrace/runtime";
import {
  ConflictError,
  hasCode,
  isRefusal,
  type Mesh,
  mapConcurrently,
  performCommon,
  prepareWaitStreams,
  giveUpStream,
} from "@millrace/store";
import type { ChannelEffect } from "../decide/effects.ts";
import { refusedStatus } from "../decide/status.ts";
import { storedChannel } from "../decide/view.ts";
import { streamReadBy, streamsOf, subscribedStream } from "../streams.ts";
import { restore } from "./repair.ts";
import { detach, retire } from "./retire.ts";

/** Effects that must follow one another. `uid` is set if they attach one Subscription. */
interface Chain {
  readonly uid: string | undefined;
  readonly effects: ChannelEffect[];
}

const ATTACHMENTS_AT_ONCE = 32;

/**
 * Performs the effects in order, except that different Subscriptions are attached at the same time.
 * If JetStream refuses the consumers of some Subscriptions, this stops early and resolves to the
 * reasons, by Subscription uid. Otherwise the map is empty.
 */
export async function performAll(
  mesh: Mesh,
  channel: AnyChannel,
  effects: readonly ChannelEffect[],
): Promise<Map<string, string>> {
  const refusals = new Map<string, string>();
  const performChain = async ({ uid, effects: chained }: Chain): Promise<void> => {
    try {
      for (const effect of chained) await perform(mesh, effect);
    } catch (error) {
      if (!isRefusal(error) || hasCode(error, "streamNotFound", "consumerNotFound")) throw error;
      if (uid === undefined) return recordStreamRefusal(mesh, channel, error);
      const needed = hasCode(error, "tooManyStreams") ? "stream" : "consumer";
      refusals.set(uid, `JetStream refuses a ${needed} for it: ${error.message}`);
    }
  };

  for (const chains of stagesOf(effects, channel)) {
    await mapConcurrently(chains, performChain, { limit: ATTACHMENTS_AT_ONCE, stopOnError: true });
    // The remaining effects were decided on the assumption that every consumer would be created.
    if (refusals.size > 0) break;
  }
  return refusals;
}

/** Cuts the effects into stages. The chains of one stage do not depend on each other. */
function stagesOf(effects: readonly ChannelEffect[], channel: AnyChannel): Chain[][] {
  const stages: Chain[][] = [];
  for (const effect of effects) {
    const uid = subscriptionOf(effect, channel);
    const stage = stages.at(-1) ?? [];
    const chain = stage.at(-1);
    if (chain && chain.uid === uid) chain.effects.push(effect);
    else if (chain?.uid !== undefined && uid !== undefined) stage.push({ uid, effects: [effect] });
    else stages.push([{ uid, effects: [effect] }]);
  }
  return stages;
}

/** The uid of the Subscription that an effect attaches, or undefined for any other effect. */
function subscriptionOf(effect: ChannelEffect, channel: AnyChannel): string | undefined {
  const createsConsumer = effect.kind === "createConsumer" || effect.kind === "restoreConsumer";
  const uid = createsConsumer
    ? effect.uid
    : "binding" in effect
      ? effect.binding.revision.uid
      : undefined;
  // A router has its Broker's uid, and a refusal of it counts against the whole Broker.
  return uid === channel.metadata.uid ? undefined : uid;
}

async function perform(mesh: Mesh, effect: ChannelEffect): Promise<void> {
  const { consumers, bindings } = mesh.store;
  switch (effect.kind) {
    case "createStream":
      return create(mesh, effect.channel);
    case "openStream":
      return open(mesh, effect.channel);
    case "reconcileRetention":
      return reconcileRetention(mesh, effect.channel, effect.readers);
    case "createConsumer":
      return consumers.create(streamReadBy(effect.channel, effect.uid), effect.uid);
    case "restoreConsumer":
      return restore(mesh, effect.channel, effect.uid);
    case "deleteConsumer":
      return detach(mesh, streamIdOf(effect.channel), effect.uid);
    case "setPolicy":
      await prepareSink(mesh, effect.binding, effect.policy);
      await makingRoom(mesh, () =>
        prepareWaitStreams(mesh.store, effect.binding.channelUid, effect.policy),
      );
      return consumers.setPolicy(effect.binding.channelUid, effect.policy);
    case "raiseBinding":
      if (effect.binding.policy) await prepareSink(mesh, effect.binding, effect.binding.policy);
      return bindings.write(effect.binding, effect.previous);
    case "retire":
      return retire(mesh, effect.channel);
    default:
      return performCommon(mesh, effect);
  }
}

async function reconcileRetention(
  { store, log }: Mesh,
  channel: AnyChannel,
  readers: number,
): Promise<void> {
  for (const { uid } of streamsOf(channel)) {
    try {
      await store.retention.reconcile(uid, uid === subscribedStream(channel).uid ? readers : 1);
    } catch (error) {
      // Delivery works without a retention consumer, so a refusal is only worth a warning.
      if (!isRefusal(error)) throw error;
      log.warn(`${displayName(nameOf(channel))}: keeping finished events is off: ${error.message}`);
    }
  }
}

async function prepareSink({ store }: Mesh, binding: Binding, { action }: Policy): Promise<void> {
  if (action.kind === "hold" || action.deadLetterSink === undefined) return;
  await store.consumers.createForSink(binding.subscription, binding.revision.uid);
}

async function create(mesh: Mesh, channel: AnyChannel): Promise<void> {
  for (const stream of streamsOf(channel))
    await makingRoom(mesh, () => mesh.store.channels.create(stream));
}

/** If the account has no room for another stream, gives up one that matters less, and tries again. */
async function makingRoom({ store, log }: Mesh, createStreams: () => Promise<void>): Promise<void> {
  try {
    await createStreams();
  } catch (error) {
    if (!hasCode(error, "tooManyStreams")) throw error;
    if (!(await giveUpStream(store, messageOf(error), log))) throw error;
    await createStreams();
  }
}

/**
 * Opens the streams to producers. A stream update has no compare-and-set, so a stale actor could
 * reopen a deleted Channel. This therefore checks before and after that the Channel still exists.
 */
async function open({ store }: Mesh, channel: AnyChannel): Promise<void> {
  const { channels, resources } = store;
  const { uid } = channel.metadata;
  const isLive = async (): Promise<boolean> => {
    await resources.sync();
    const now = resources.get(nameOf(channel));
    return now?.metadata.uid === uid && !isRetiring(now);
  };
  for (const stream of streamsOf(channel)) if (await isLive()) await channels.open(stream);
  if (await isLive()) return;
  if (resources.isDeleted(uid)) await channels.delete(uid);
  throw new ConflictError("the Channel was deleted while it was being opened");
}

/**
 * Writes the refusal into the Channel's status, and throws it. Only the user can fix its cause,
 * which is an account limit, or someone else's stream on one of our subjects.
 */
async function recordStreamRefusal(mesh: Mesh, channel: AnyChannel, error: Error): Promise<never> {
  const stored = storedChannel(nameOf(channel), mesh.store.resources, []);
  if (stored?.channel === channel) {
    const refusal = `JetStream refuses its stream: ${error.message}`;
    const status = refusedStatus(stored, refusal, timestamp(new Date()));
    for (const write of writeRecord(channel, { status, served: [] }, stored.record)) {
      await performCommon(mesh, write);
    }
  }
  throw error;
}

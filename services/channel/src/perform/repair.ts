/*
 * When JetStream finds its files damaged, it drops what it cannot read and tells no client. These
 * functions detect that, repair what can be repaired, and report the damage.
 */

import {
  type AnyChannel,
  type Damage,
  displayName,
  hasRouter,
  isRetiring,
  nameOf,
  timestamp,
} from "@millrace/model";
import {
  ConflictError,
  checkpointOf,
  consumersAhead,
  dropVoidCancellations,
  findLoss,
  type Mesh,
  renewRetention,
  type Snapshot,
} from "@millrace/store";
import { streamReadBy } from "../streams.ts";

const CHECK_DISK = "check the disk of NATS";

/** Recreates a consumer that still has a binding, but no longer exists in JetStream. */
export async function restore(mesh: Mesh, channel: AnyChannel, uid: string): Promise<void> {
  const { resources, bindings, consumers, layout } = mesh.store;
  const stream = streamReadBy(channel, uid);
  // Another replica may have deleted the consumer on purpose since this turn began.
  await mesh.store.sync();
  const binding = bindings.of(stream.uid, uid);
  const reader = binding && resources.get(binding.subscription);
  // A Broker that is being deleted needs its router to drain.
  const isLeaving = reader === undefined || (isRetiring(reader) && !hasRouter(reader));
  if (binding === undefined || isLeaving) {
    throw new ConflictError("the consumer was detached meanwhile");
  }

  const finishedUpTo = await checkpointOf(mesh.store, stream.uid, uid);
  const restoration = await consumers.restore(stream, uid, finishedUpTo);
  if (restoration === "notLost") return;
  const lost = `NATS lost the position of ${displayName(binding.subscription)}, which starts again from an earlier event, so some may be repeated`;
  const folder = `streams/${layout.channelStream(stream.uid)}/obs/${uid}`;
  const remedy =
    restoration === "onDisk"
      ? CHECK_DISK
      : `that recurs at each restart of NATS until you stop it and remove its folder ${folder}`;
  await reportDamage(mesh, channel, `${lost}; ${remedy}`);
}

/**
 * Deletes the consumers whose position is past the end of the stream, which would skip new events.
 * The next turn restores them. Resolves to whether there were any.
 *
 * The retention consumer is recreated first. It may have acknowledged an event that only a deleted
 * consumer was still waiting for, and the stream would then drop that event.
 */
export async function dropConsumersAhead(
  { store }: Mesh,
  uid: string,
  snapshot: Snapshot,
): Promise<boolean> {
  const { consumers, jetStream, bindings } = store;
  const ahead = await consumersAhead(jetStream, uid, snapshot);
  const readers = ahead.filter((consumer) => bindings.readersOf(uid).includes(consumer.uid));
  const { retention } = snapshot;
  if (readers.length === 0 && !(retention && ahead.includes(retention))) return false;

  if (retention) await renewRetention(jetStream, snapshot.info);
  for (const reader of readers) await consumers.delete(consumers.ofEvents(uid, reader.uid));
  return true;
}

/** Reads through one of a channel's streams, and reports the events that it has lost. */
export async function audit(mesh: Mesh, channel: AnyChannel, uid: string): Promise<void> {
  const { resources } = mesh.store;
  await dropVoidCancellations(mesh.store, uid);
  const loss = await findLoss(mesh.store, uid, await checkpointOf(mesh.store, uid));
  const lostUpTo = resources.damageOf(channel)?.lostUpTo;
  if (loss === undefined || loss.lastSequence <= (lostUpTo?.[uid] ?? 0)) return;
  const events = loss.count === 1 ? "1 stored event" : `${loss.count} stored events`;
  const text = `NATS cannot read ${events}, and any that was not yet delivered is lost; ${CHECK_DISK}, and send them again or restore a backup`;
  await reportDamage(mesh, channel, text, { ...lostUpTo, [uid]: loss.lastSequence });
}

async function reportDamage(
  { store: { resources }, log }: Mesh,
  channel: AnyChannel,
  text: string,
  lostUpTo: Damage["lostUpTo"] = resources.damageOf(channel)?.lostUpTo,
): Promise<void> {
  const name = nameOf(channel);
  const message = `the files of ${displayName(name)} are damaged: ${text}`;
  log.error({ channel: name }, message);
  await resources.writeDamage(channel, { message, since: timestamp(new Date()), lostUpTo });
}

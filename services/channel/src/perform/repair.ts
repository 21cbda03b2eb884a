/* JetStream goes on with no word when it finds its files damaged. These mend what can be, and tell. */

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
  consumersAhead,
  findLoss,
  type Mesh,
  renewRetention,
  type Snapshot,
} from "@millrace/store";
import { streamReadBy } from "../streams.ts";

const CHECK_DISK = "check the disk of NATS";

/** Makes again a consumer that was attached, and is no longer there. */
export async function restore(mesh: Mesh, channel: AnyChannel, uid: string): Promise<void> {
  const { resources, bindings, consumers, layout } = mesh.store;
  const stream = streamReadBy(channel, uid);
  // Another replica may have detached it since this turn began.
  await mesh.store.sync();
  const binding = bindings.of(stream.uid, uid);
  const reader = binding && resources.get(binding.subscription);
  // A Broker that is being deleted needs its router to drain.
  const isLeaving = reader === undefined || (isRetiring(reader) && !hasRouter(reader));
  if (binding === undefined || isLeaving) {
    throw new ConflictError("the consumer was detached meanwhile");
  }

  const restoration = await consumers.restore(stream, uid);
  if (restoration === "notLost") return;
  const lost = `NATS lost the position of ${displayName(binding.subscription)}, which starts again with the oldest kept event, so some may be repeated`;
  const folder = `streams/${layout.channelStream(stream.uid)}/obs/${uid}`;
  const remedy =
    restoration === "onDisk"
      ? CHECK_DISK
      : `that recurs at each restart of NATS until you stop it and remove its folder ${folder}`;
  await reportDamage(mesh, channel, `${lost}; ${remedy}`);
}

/**
 * Deletes the consumers that would skip new events, so that the next turn restores them. Resolves
 * to whether there were any. The retention consumer is renewed first, since it may have let go of
 * an event that only the deleted consumer was waiting for.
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
  const { jetStream, resources } = mesh.store;
  const loss = await findLoss(jetStream, uid);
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

import {
  allChannels,
  arrivalsStreamIdOf,
  dedupeWindowMsOf,
  ownerOfStreamId,
} from "@millrace/model";
import type { Mesh } from "@millrace/store";
import { detach } from "../perform/retire.ts";
import { trimArrivals } from "./trim-arrivals.ts";

const DELETION_KEPT_MS = 7 * 24 * 3_600_000;
/**
 * Aliases are kept this much longer than the dedupe window. An alias is written a moment before its
 * event, and the writer's clock may differ from this one.
 */
const MARGIN_MS = 60_000;

/**
 * Collects garbage: the streams, consumers and bindings that a stale actor created for a resource
 * that was already deleted, and records that have expired.
 */
export async function sweep(mesh: Mesh): Promise<void> {
  const { channels, consumers, bindings, resources, retries, withdrawals } = mesh.store;
  await mesh.store.sync();
  // Removing anything would make the backup begin again.
  if (mesh.store.holds.isHeldForBackup) return;

  for (const uid of await channels.allUids()) {
    const owner = ownerOfStreamId(uid);
    if (resources.isDeleted(owner)) await channels.delete(uid);
    else if (uid === arrivalsStreamIdOf(owner)) await trimArrivals(mesh.store, owner);
  }
  for (const { channelUid, revision } of bindings.list()) {
    if (resources.isDeleted(revision.uid)) await detach(mesh, channelUid, revision.uid);
    // Only the binding goes. The Subscription may by now be attached to a new Channel of the same
    // name, and still needs the consumer for its dead-letter sink.
    else if (resources.isDeleted(ownerOfStreamId(channelUid)))
      await bindings.remove(channelUid, revision.uid);
  }
  for (const uid of (await consumers.sinkBacklogs()).keys()) {
    if (resources.isDeleted(uid)) await consumers.delete(consumers.ofLetters(uid));
  }
  await bindings.removeStrayLeases();
  await withdrawals.removeWhere(({ stream, reader = "" }) =>
    [ownerOfStreamId(stream), reader].some((uid) => resources.isDeleted(uid)),
  );
  await resources.eraseStrayStatuses();
  await retries.sweep(async (consumer) => !(await consumers.at(consumer))?.inProgress);
  const longestWindowMs = allChannels(resources).reduce(
    (longest, channel) => Math.max(longest, dedupeWindowMsOf(channel, resources)),
    resources.settings.dedupeWindowMs,
  );
  await resources.forgetAliases(new Date(Date.now() - longestWindowMs - MARGIN_MS));

  const longAgo = new Date(Date.now() - DELETION_KEPT_MS);
  await resources.forgetDeletions(longAgo);
  await bindings.forgetRemovals(longAgo);
}

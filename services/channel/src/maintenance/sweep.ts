import { ownerOfStreamId } from "@millrace/model";
import type { Mesh } from "@millrace/store";
import { detach } from "../perform/retire.ts";

const DELETION_KEPT_MS = 7 * 24 * 3_600_000;
/** An alias is written a moment before its event, and by another clock than the one that reads it. */
const MARGIN_MS = 60_000;

/** Removes what a late actor made for a resource that was already deleted, and spent records. */
export async function sweep(mesh: Mesh): Promise<void> {
  const { channels, consumers, bindings, resources, retries } = mesh.store;
  await mesh.store.sync();

  for (const uid of await channels.uids()) {
    if (resources.isDeleted(ownerOfStreamId(uid))) await channels.delete(uid);
  }
  for (const { channelUid, revision } of bindings.list()) {
    if (resources.isDeleted(revision.uid)) await detach(mesh, channelUid, revision.uid);
    // The Subscription may be on a new Channel of that name by now, and keeps its sink's consumer.
    else if (resources.isDeleted(ownerOfStreamId(channelUid)))
      await bindings.remove(channelUid, revision.uid);
  }
  for (const uid of (await consumers.sinkBacklogs()).keys()) {
    if (resources.isDeleted(uid)) await consumers.delete(consumers.ofLetters(uid));
  }
  await bindings.removeStrayLeases();
  await resources.eraseStrayStatuses();
  await retries.sweep(async (consumer) => !(await consumers.at(consumer))?.inProgress);
  await resources.forgetAliases(
    new Date(Date.now() - resources.settings.dedupeWindowMs - MARGIN_MS),
  );

  const longAgo = new Date(Date.now() - DELETION_KEPT_MS);
  await resources.forgetDeletions(longAgo);
  await bindings.forgetRemovals(longAgo);
}

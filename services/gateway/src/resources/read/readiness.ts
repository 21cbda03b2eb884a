import {
  type Assessment,
  channelAt,
  fails,
  isAddressable,
  nameOf,
  type Resource,
  readinessOf,
} from "@millrace/model";
import { FULL, type Store } from "@millrace/store";

const STALLED =
  "JetStream does not answer writes to its stream; if NATS's disk is full, make room and restart NATS";

/**
 * Why this gateway cannot store the events that are sent to a resource, if it cannot. No actor
 * could put that in the stored status, since writing one is what fails.
 */
function storageFailureOf(
  resource: Resource,
  { resources, headroom, writer }: Store,
): Assessment | undefined {
  if (!isAddressable(resource)) return undefined;
  const { shortage } = headroom;
  if (shortage) return fails("Ready", "StorageFull", `it refuses events, as ${FULL[shortage]}`);
  const channel = channelAt(resources, nameOf(resource));
  const isStalled = channel !== undefined && writer.isStalled(channel.metadata.uid);
  return isStalled ? fails("Ready", "StorageFailure", STALLED) : undefined;
}

/** Ready, as this gateway tells it to clients and to Prometheus. */
export function readinessAt(resource: Resource, store: Store): Assessment {
  const ready = readinessOf(resource, store.resources);
  return (ready.status === "True" && storageFailureOf(resource, store)) || ready;
}

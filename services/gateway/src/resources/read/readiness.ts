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
 * Why this gateway cannot store events for a resource, or undefined if it can. No actor could
 * record this in the stored status, because writing to JetStream is what fails.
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

/** The Ready condition that this gateway reports to clients and to Prometheus. */
export function readinessAt(resource: Resource, store: Store): Assessment {
  const ready = readinessOf(resource, store.resources);
  return (ready.status === "True" && storageFailureOf(resource, store)) || ready;
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@millrace/api";
import { formatDuration, type ResourceName } from "@millrace/model";
import { qualifiedName } from "../target.ts";
import { TimeUpError } from "../user-error.ts";

export interface DeleteOptions {
  /** Discards the events that are not yet delivered. */
  readonly force?: boolean;
  readonly timeoutMs: number;
  /** Receives a line of progress if the resource does not go at once. */
  readonly onWaiting?: (line: string) => void;
}

const POLL_MS = 100;

/** Deletes a resource and waits until it is gone, which may take until its events are delivered. */
export async function deleteAndWait(
  client: Client,
  name: ResourceName,
  options: DeleteOptions,
): Promise<void> {
  const deadline = performance.now() + options.timeoutMs;
  if (await client.delete(name, { force: options.force })) return;
  options.onWaiting?.(`waiting for ${qualifiedName(name)} to go`);
  while ((await client.get(name))?.metadata.deletionTimestamp) {
    if (performance.now() >= deadline) throw stillThere(name, options);
    await sleep(POLL_MS);
  }
}

function stillThere(name: ResourceName, { timeoutMs, force }: DeleteOptions): TimeUpError {
  const next = force
    ? "it goes once the channel, subscription and coordinator services are running"
    : "it goes once its last events are delivered, or at once with --force";
  return new TimeUpError(
    `${qualifiedName(name)} is still there after ${formatDuration(timeoutMs)}; ${next}`,
  );
}

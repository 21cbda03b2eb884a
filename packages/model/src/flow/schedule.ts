/** When the scheduled events of a step that waits are due. */

import { awaitedBy, isWait, type Wait } from "../policy/task.ts";
import { type Catalog, perEdition } from "../resource/catalog.ts";
import { ownerOf, type Resource } from "../resource/resource.ts";
import { channelOf } from "../resource/subscription.ts";
import { parseDuration } from "../text/duration.ts";

/** A step whose Channel may have scheduled events. */
export interface SchedulingStep {
  readonly subscription: Resource<"Subscription">;
  readonly channelUid: string;
  readonly flowUid: string;
  /** Undefined once an edit has put another sort of step in its place. */
  readonly wait: Wait | undefined;
}

/** By the uid of the step's Channel. */
export const schedulingSteps = perEdition((catalog: Catalog) => {
  const steps = new Map<string, SchedulingStep>();
  for (const subscription of catalog.list("Subscription")) {
    const channel = subscription.part?.schedules && catalog.get(channelOf(subscription));
    if (!channel) continue;
    const { task } = subscription.spec;
    const channelUid = channel.metadata.uid;
    const flowUid = ownerOf(subscription)?.uid ?? "";
    steps.set(channelUid, {
      subscription,
      channelUid,
      flowUid,
      wait: isWait(task) ? task : undefined,
    });
  }
  return steps as ReadonlyMap<string, SchedulingStep>;
});

/**
 * A scheduled event stores a start, and is due this long after it. For `until` the start is the time
 * itself. For the others it is when the event reached the step, so an edit needs to rewrite nothing.
 */
export function waitingTimeMs(wait: Wait): number {
  if (wait.kind === "until") return 0;
  return parseDuration(wait.kind === "delay" ? wait.duration : wait.timeout) ?? 0;
}

/** Equal for two versions of a step only if an event that waits in one can go on in the other. */
export function waitIdentityOf(step: string | undefined, wait: Wait): string {
  return JSON.stringify([step, wait.kind, wait.kind === "waitFor" && awaitedBy(wait)]);
}

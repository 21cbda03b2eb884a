import type { StepStats } from "@millrace/api";
import { isRelay } from "@millrace/model";

/**
 * Leaves out the relay of each branch that has no filter, since its author never wrote that step.
 * What waits at a relay is counted for its branch. One with a trouble of its own is kept.
 */
export function withoutRelays<Step extends StepStats>(steps: readonly Step[]): Step[] {
  const byChannel = new Map(steps.map((step) => [step.stage?.channel, step]));
  const relayOf = new Map<Step, Step>();
  for (const step of steps) {
    const branch =
      step.stage && isRelay(step.stage, step.subscriber) && byChannel.get(step.stage.feeds);
    if (branch && !hasOwnTrouble(step, branch)) relayOf.set(branch, step);
  }
  const relays = new Set(relayOf.values());
  return steps
    .filter((step) => !relays.has(step))
    .map((step) => ({ ...step, backlog: step.backlog + (relayOf.get(step)?.backlog ?? 0) }));
}

function hasOwnTrouble(relay: StepStats, branch: StepStats): boolean {
  if (relay.deadLetters > 0 || relay.damage) return true;
  if (relay.notReady && !branch.notReady) return true;
  return relay.held !== undefined && relay.held.reason !== branch.held?.reason;
}

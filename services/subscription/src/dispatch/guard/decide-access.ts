import type { LeaseState } from "./leases.ts";

/** What the delivery guard knows at one moment. */
export interface GuardState {
  /** The replica is stopping, or the Subscription is gone. */
  readonly isClosed: boolean;
  readonly lease: LeaseState;
  /** This replica has loaded a current policy, and that policy delivers. */
  readonly hasPolicy: boolean;
  readonly isPaused: boolean;
  readonly lacksCredential: boolean;
}

/** Whether a message may be attempted now, must wait in memory, or must go back to JetStream. */
export function decideAccess(state: GuardState): "go" | "wait" | "giveBack" {
  const { isClosed, lease, hasPolicy, isPaused, lacksCredential } = state;
  if (isClosed || lease === "theirs") return "giveBack";
  // A vacant lease may be ours within a second, and then the message need not travel again.
  return lease === "ours" && hasPolicy && !isPaused && !lacksCredential ? "go" : "wait";
}

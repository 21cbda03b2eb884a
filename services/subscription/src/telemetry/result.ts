import type { AttemptInfo, Outcome } from "../dispatch/observe/observer.ts";

export const RESULTS = ["delivered", "stopped", "retried", "dead"] as const;
export const SINK_RESULTS = ["delivered", "retried", "refused"] as const;

export type Result =
  (typeof RESULTS | typeof SINK_RESULTS)[number] | "skipped" | "scheduled" | "continued";

/** The `outcome` of an attempt in metrics and spans. An interrupted attempt has none. */
export function resultOf({ toSink }: AttemptInfo, outcome: Outcome): Result | undefined {
  if (outcome.kind === "accepted" && outcome.deferral) return outcome.deferral.kind;
  if (outcome.kind === "accepted" && outcome.isSkipped) return "skipped";
  if (outcome.kind === "accepted") return outcome.endedEarly ? "stopped" : "delivered";
  if (outcome.kind !== "failed") return undefined;
  if (outcome.decision.kind === "retry") return "retried";
  return toSink ? "refused" : "dead";
}

import type { Occasion, Outcome } from "../dispatch/watching/observer.ts";

export const RESULTS = ["delivered", "stopped", "retried", "dead"] as const;
export const SINK_RESULTS = ["delivered", "retried", "refused"] as const;

export type Result = (typeof RESULTS | typeof SINK_RESULTS)[number];

/** The word for an attempt's end in metrics and spans. One that we broke off has none. */
export function resultOf({ toSink }: Occasion, outcome: Outcome): Result | undefined {
  if (outcome.kind === "taken") return outcome.endedEarly ? "stopped" : "delivered";
  if (outcome.kind !== "setback") return undefined;
  if (outcome.verdict.kind === "retry") return "retried";
  return toSink ? "refused" : "dead";
}

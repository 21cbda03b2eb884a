import type { RetryPolicy } from "@millrace/model";
import { waitAfter } from "./retry-schedule.ts";
import type { SendFailure } from "./send-failure.ts";

export type RetryDecision =
  { readonly kind: "retry"; readonly delayMs: number } | { readonly kind: "dead" };

/** Retry or give up. `attempt` counts the attempts that have been made, the failed one included. */
export function decideRetry(
  policy: RetryPolicy,
  attempt: number,
  { retryable, retryAfterMs = 0 }: SendFailure,
): RetryDecision {
  if (!retryable || attempt > policy.retry) return { kind: "dead" };
  return { kind: "retry", delayMs: waitAfter(policy, attempt, retryAfterMs) };
}

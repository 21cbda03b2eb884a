import { backoffMs, type RetryPolicy } from "@millrace/model";
import type { InFlightMessage, Retry } from "@millrace/store";

/** Replicas' clocks differ a little, and a second redelivery would cost more than it is worth. */
const TOLERANCE_MS = 50;

/** The wait after a failed attempt: the policy's backoff, or longer if the subscriber asked. */
export function waitAfter(policy: RetryPolicy, attempt: number, askedMs: number): number {
  return Math.max(backoffMs(policy, attempt), Math.min(askedMs, policy.retryAfterMaxMs));
}

/** The record as it should be under this policy. It is the same object if that changes nothing. */
export function underPolicy(retry: Retry, policy: RetryPolicy): Retry {
  if (retry.isPerCall) return retry;
  const waitMs = waitAfter(policy, retry.attempts, retry.askedMs);
  return waitMs === retry.waitMs ? retry : { ...retry, waitMs };
}

/** How long until the event is due. Zero if it is. */
export function remainingMs({ failedAtMs, waitMs }: Retry, nowMs: number): number {
  const remaining = failedAtMs + waitMs - nowMs;
  // The failure is in the future, so a clock was wrong. That must not make the event wait for ever.
  return remaining < 0 || remaining > waitMs + TOLERANCE_MS ? 0 : remaining;
}

export function isDue(retry: Retry, nowMs: number): boolean {
  return remainingMs(retry, nowMs) <= TOLERANCE_MS;
}

/**
 * Whether an earlier delivery may have made a call that took effect. One that left no record counts,
 * since its replica may have died in the middle of the call.
 */
export function isInDoubt({ count, retry }: Pick<InFlightMessage, "count" | "retry">): boolean {
  return count - 1 > (retry?.knownUpTo ?? 0);
}

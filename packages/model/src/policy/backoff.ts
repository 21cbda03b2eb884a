import type { RetryPolicy } from "./policy.ts";

/** The wait before retry number `retry`, counted from 1. */
export function backoffMs(policy: RetryPolicy, retry: number): number {
  // An exponent that overflows to Infinity would turn a zero delay into NaN.
  const factor = policy.backoffPolicy === "linear" ? retry : 2 ** Math.min(retry - 1, 64);
  return Math.min(policy.backoffDelayMs * factor, policy.backoffMaxMs);
}

/** The sum of all waits, which is how long an event is retried if every call fails at once. */
export function totalBackoffMs(policy: RetryPolicy): number {
  const { retry, backoffDelayMs, backoffMaxMs } = policy;
  if (backoffDelayMs === 0) return 0;
  if (policy.backoffPolicy === "linear") {
    const growing = Math.min(retry, Math.floor(backoffMaxMs / backoffDelayMs));
    return (backoffDelayMs * growing * (growing + 1)) / 2 + (retry - growing) * backoffMaxMs;
  }
  const doublings = Math.max(0, Math.floor(Math.log2(backoffMaxMs / backoffDelayMs)) + 1);
  const growing = Math.min(retry, doublings);
  return backoffDelayMs * (2 ** growing - 1) + (retry - growing) * backoffMaxMs;
}

/** Knative keeps the count in 32 bits. */
export const RETRY_MAX = 2 ** 31 - 1;

/** The fewest retries whose waits add up to `totalMs`, and no more than the policy allows. */
export function retriesWithin(policy: RetryPolicy, totalMs: number): number {
  let [least, most] = [0, policy.retry];
  while (least < most) {
    const retry = Math.floor((least + most) / 2);
    if (totalBackoffMs({ ...policy, retry }) >= totalMs) most = retry;
    else least = retry + 1;
  }
  return least;
}

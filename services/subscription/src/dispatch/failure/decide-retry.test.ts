import { expect, test } from "vitest";
import { decideRetry } from "./decide-retry.ts";
import { failureOf } from "./send-failure.ts";

const NOW = Date.parse("2030-01-01T00:00:00Z");
const policy = {
  retry: 2,
  backoffPolicy: "exponential",
  backoffDelayMs: 100,
  backoffMaxMs: 10_000,
  retryAfterMaxMs: 60_000,
} as const;

function answer(status: number, retryAfter?: string) {
  const headers = retryAfter ? [["retry-after", retryAfter] as const] : [];
  return { kind: "response", status, headers, body: Buffer.of(), truncated: false } as const;
}

const dead = { kind: "dead" };
const retry = (delayMs: number) => ({ kind: "retry", delayMs });

test.each([
  ["retries a server's error", 1, answer(500), retry(100)],
  ["waits longer the second time", 2, answer(404), retry(200)],
  ["gives up when the retries are used", 3, answer(500), dead],
  ["never retries a refusal", 1, answer(400), dead],
  ["never follows a redirect", 1, answer(307), dead],
  ["retries a timeout", 1, { kind: "timeout", cause: "slow" } as const, retry(100)],
  ["obeys Retry-After in seconds", 1, answer(429, "3"), retry(3_000)],
  ["obeys Retry-After as a date", 1, answer(503, "Tue, 01 Jan 2030 00:00:05 GMT"), retry(5_000)],
  ["caps Retry-After", 1, answer(429, "9".repeat(400)), retry(60_000)],
  ["keeps its backoff if that is longer", 1, answer(429, "0"), retry(100)],
  ["ignores a date in the past", 1, answer(503, "Mon, 01 Jan 2001 00:00:00 GMT"), retry(100)],
  ["ignores a Retry-After that is junk", 1, answer(503, "-5"), retry(100)],
  ["ignores Retry-After on other statuses", 1, answer(500, "3"), retry(100)],
])("it %s", (_title, attempt, result, decision) => {
  expect(decideRetry(policy, attempt, failureOf(result, "there", NOW))).toEqual(decision);
});

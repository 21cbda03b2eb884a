import type { RetryPolicy } from "@millrace/model";
import { type DeadReason, type Failure, headerValue } from "@millrace/store";
import { waitAfter } from "./retry-schedule.ts";
import type { CallResult, Response } from "../transport/call.ts";

/** A failed attempt, and whether another could go better. */
export interface SendFailure {
  readonly kind: "failed";
  readonly failure: Failure;
  readonly retryable: boolean;
  readonly retryAfterMs?: number;
}

export type RetryDecision =
  { readonly kind: "retry"; readonly delayMs: number } | { readonly kind: "dead" };

const RETRYABLE_REFUSALS = new Set([404, 408, 409, 429]);

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

export function failureOf(result: CallResult, destination: string, nowMs: number): SendFailure {
  if (result.kind !== "response") {
    // Knative's code and wording for a call that got no status.
    const detail = Buffer.from(`dispatch error: ${result.cause}`);
    const failure = { reason: result.kind, destination, code: 500, detail };
    return { kind: "failed", failure, retryable: true };
  }
  const { status } = result;
  const retryAfter = headerValue(result.headers, "retry-after");
  return {
    kind: "failed",
    failure: { reason: "status", destination, code: status, detail: detailOf(result) },
    retryable: status >= 500 || RETRYABLE_REFUSALS.has(status),
    retryAfterMs: status === 429 || status === 503 ? readRetryAfter(retryAfter, nowMs) : undefined,
  };
}

/** What a dead letter shows of a response that was no success. */
function detailOf({ status, headers, body, undecodable }: Response): Uint8Array {
  const location = status >= 300 && status < 400 ? headerValue(headers, "location") : undefined;
  if (location === undefined) return undecodable ? Buffer.from(undecodable) : body;
  const note = `redirects are not followed; Location: ${location}${body.length > 0 ? "\n" : ""}`;
  return Buffer.concat([Buffer.from(note, "latin1"), body]);
}

/** A failure that Millrace itself finds, and that no retry would mend. */
export function finalFailure(
  reason: DeadReason,
  destination: string,
  code: number,
  explanation: string,
): SendFailure {
  const failure = { reason, destination, code, detail: Buffer.from(explanation) };
  return { kind: "failed", failure, retryable: false };
}

/** The header holds seconds or a date. */
function readRetryAfter(value: string | undefined, nowMs: number): number | undefined {
  if (value === undefined) return undefined;
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  // One of HTTP's date formats names no zone. It means GMT, which JavaScript does not assume.
  const zoned = /(?:[a-z]|[+-]\d{4})$/i.test(value) ? value : `${value} GMT`;
  const date = /^[a-z]{3}/i.test(value) ? Date.parse(zoned) : Number.NaN;
  return Number.isNaN(date) ? undefined : date - nowMs;
}

/** `attempt` counts the calls that have been made, from 1. */
export function decideRetry(
  policy: RetryPolicy,
  attempt: number,
  sendFailure: SendFailure,
): RetryDecision {
  if (!sendFailure.retryable || attempt > policy.retry) return { kind: "dead" };
  return { kind: "retry", delayMs: waitAfter(policy, attempt, sendFailure.retryAfterMs ?? 0) };
}

const CAUSE_LENGTH = 60;

/** For logs and status. A response's body is left out, since it may hold anything. */
export function briefCause({ reason, code, detail }: Failure): string {
  if (reason === "status") return String(code);
  if (reason === "reply") return `reply, ${code}`;
  if (reason !== "network") return reason;
  return Buffer.from(detail).toString().replace("dispatch error: ", "").slice(0, CAUSE_LENGTH);
}

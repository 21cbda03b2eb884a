import type { CloudEvent } from "@millrace/events";
import type { Evaluation } from "@millrace/expressions";
import { DISPATCH_ERROR_PREFIX, type Statuses } from "@millrace/model";
import { type DeadReason, type Failure, headerValue, type RunProgress } from "@millrace/store";
import { type CallResult, isSuccess, type Response } from "../transport/call.ts";

/** A send that failed, and whether another try could go better. */
export interface SendFailure {
  readonly kind: "failed";
  readonly failure: Failure;
  readonly retryable: boolean;
  /** The wait that the response asked for with `Retry-After`. */
  readonly retryAfterMs?: number;
  /**
   * Whether the call took effect. With `unknown` it may have. With `known` the service has settled
   * that, for earlier attempts too. It is unset if this attempt tells nothing new.
   */
  readonly effect?: "unknown" | "known";
  /** The run's progress, if the attempt has added to it. */
  readonly progress?: RunProgress;
  /** What a dead letter is to hold, if that is not the event as it came. */
  readonly event?: CloudEvent;
  /** The number of attempts that a dead letter is to show, if that is not this attempt's number. */
  readonly attempts?: number;
  /** As in `Accepted`. */
  readonly isSummary?: boolean;
}

/** Knative retries these, and every 5xx. */
const RETRYABLE_REFUSALS = new Set([404, 408, 409, 429]);
/** A proxy gives these when the service behind it may have done the work. */
const AMBIGUOUS_STATUSES = new Set([500, 502, 504]);
/** Node's codes for a connection that failed before a request could be sent. */
const NEVER_SENT =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|^ERR_TLS_|^UNABLE_TO_/;
const CAUSE_LENGTH = 60;

/** Whether a status is a success. A policy's `statuses` override the usual rule. */
export function isAccepted(status: number, statuses: Statuses | undefined): boolean {
  if (statuses === undefined) return isSuccess(status);
  const { succeed, retry, fail } = statuses;
  if (succeed?.includes(status)) return true;
  return isSuccess(status) && !retry?.includes(status) && !fail?.includes(status);
}

function isRetryable(status: number, { retry, fail }: Statuses): boolean {
  if (retry?.includes(status)) return true;
  return !fail?.includes(status) && (status >= 500 || RETRYABLE_REFUSALS.has(status));
}

/** Classifies a call that was no success. */
export function failureOf(
  result: CallResult,
  destination: string,
  nowMs: number,
  statuses: Statuses = {},
): SendFailure {
  if (result.kind !== "response") {
    // Knative's code and wording for a call that got no status.
    const detail = Buffer.from(DISPATCH_ERROR_PREFIX + result.cause);
    const failure = { reason: result.kind, destination, code: 500, detail, cause: result.cause };
    const effect = NEVER_SENT.test(result.code ?? "") ? undefined : "unknown";
    return { kind: "failed", failure, retryable: true, effect };
  }
  const { status } = result;
  // Some APIs give another status for their rate limit, such as 403, which a policy then lists.
  const mayAskToWait = status === 429 || status === 503 || statuses.retry?.includes(status);
  const retryAfter = headerValue(result.headers, "retry-after");
  const retryable = isRetryable(status, statuses);
  return {
    kind: "failed",
    failure: { reason: "status", destination, code: status, detail: detailOf(result) },
    retryable,
    effect: AMBIGUOUS_STATUSES.has(status) ? "unknown" : retryable ? undefined : "known",
    retryAfterMs: mayAskToWait ? readRetryAfter(retryAfter, nowMs) : undefined,
  };
}

/** Whether a call may have taken effect, given whether that was so before this attempt. */
export function isUnknownAfter(wasUnknown: boolean, { effect }: SendFailure): boolean {
  return effect === undefined ? wasUnknown : effect === "unknown";
}

/** What a dead letter shows of a response that was no success. */
function detailOf({ status, headers, body, undecodable }: Response): Uint8Array {
  const location = status >= 300 && status < 400 ? headerValue(headers, "location") : undefined;
  if (location === undefined) return undecodable ? Buffer.from(undecodable) : body;
  const note = `redirects are not followed; Location: ${location}${body.length > 0 ? "\n" : ""}`;
  return Buffer.concat([Buffer.from(note, "latin1"), body]);
}

/** A failure that Millrace itself finds, and that no retry would fix. */
export function finalFailure(
  reason: DeadReason,
  destination: string,
  code: number,
  explanation: string,
): SendFailure {
  const failure = { reason, destination, code, detail: Buffer.from(explanation) };
  return { kind: "failed", failure, retryable: false };
}

/** What an evaluation that gave no result means for its attempt. */
export function expressionFailure(
  evaluation: Exclude<Evaluation<unknown>, { kind: "evaluated" }>,
  destination: string,
): SendFailure | { readonly kind: "interrupted" } {
  if (evaluation.kind === "interrupted") return evaluation;
  return finalFailure("expression", destination, 422, evaluation.message);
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

/** A few words for logs and status. A response's body is left out, since it may hold anything. */
export function briefCause({ reason, code, cause = "" }: Failure): string {
  if (reason === "status") return String(code);
  if (reason === "reply") return `reply, ${code}`;
  return reason === "network" ? cause.slice(0, CAUSE_LENGTH) : reason;
}

/** `Retry-After` can be any number, and what is stored must be one that JSON can hold. */
export function askedMsOf({ retryAfterMs = 0 }: SendFailure): number {
  return Math.min(Math.ceil(retryAfterMs), Number.MAX_SAFE_INTEGER);
}

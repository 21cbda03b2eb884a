/** The request for an OAuth 2 token, and the reading of its answer. */

import type { OAuth2Spec } from "@millrace/model";
import { type Call, type CallResult, isSuccess } from "./call.ts";

/** Times are `Date.now()`, which goes on while the machine sleeps, as a token's life does. */
export interface Token {
  readonly value: string;
  readonly renewAtMs: number;
  readonly expiresAtMs: number;
}

export interface TokenProblem {
  /** Holds nothing that the server wrote, apart from a status and a standard error code. */
  readonly problem: string;
}

const TIMEOUT_MS = 10_000;
const RESPONSE_BYTES = 64 * 1024;
/** A token is renewed when this share of its life is left, but no earlier than a minute ahead. */
const RENEWAL_SHARE = 0.2;
const EARLIEST_RENEWAL_MS = 60_000;
/** A server that gives tokens no life at all must not make every call fetch one. */
const SHORTEST_LIFE_MS = 500;

const ERROR_CODES: readonly unknown[] = [
  "invalid_request",
  "invalid_client",
  "invalid_grant",
  "invalid_scope",
  "invalid_target",
  "unauthorized_client",
  "unsupported_grant_type",
  "access_denied",
];

export function tokenCall(spec: OAuth2Spec, clientSecret: string): Call {
  const { clientId, scopes = [], params, style = "header" } = spec;
  const form = new URLSearchParams({
    grant_type: "client_credentials",
    ...(scopes.length > 0 && { scope: scopes.join(" ") }),
    ...params,
    ...(style === "body" && { client_id: clientId, client_secret: clientSecret }),
  });
  // Unlike in plain basic authentication, the two are percent-encoded first.
  const pair = [clientId.toWellFormed(), clientSecret].map(encodeURIComponent).join(":");
  const headers = [
    ["content-type", "application/x-www-form-urlencoded"],
    ["accept", "application/json"],
    ...(style === "header" ? [["authorization", `Basic ${btoa(pair)}`] as const] : []),
  ] as const;
  const message = { headers, body: Buffer.from(form.toString()) };
  return { message, timeoutMs: TIMEOUT_MS, bodyLimit: () => RESPONSE_BYTES };
}

export function readTokenResponse(
  result: CallResult,
  askedAtMs: number,
  nowMs: number,
): Token | TokenProblem {
  if (result.kind !== "response") return { problem: result.cause };
  const { access_token: value, expires_in: seconds, error } = fieldsOf(result.body);
  if (!isSuccess(result.status)) {
    const code = ERROR_CODES.includes(error) ? ` (${String(error)})` : "";
    return { problem: `it answered ${result.status}${code}` };
  }
  if (typeof value !== "string" || !/^[!-~]+$/.test(value)) {
    return { problem: 'its answer is not JSON with an "access_token"' };
  }
  // Some servers write the number in quotes. With none, the token is used until it gets a 401.
  const lifeMs = Number(seconds) > 0 ? Number(seconds) * 1_000 : Number.POSITIVE_INFINITY;
  const expiresAtMs = Math.max(askedAtMs + lifeMs, nowMs + SHORTEST_LIFE_MS);
  const aheadMs = Math.min((expiresAtMs - nowMs) * RENEWAL_SHARE, EARLIEST_RENEWAL_MS);
  return { value, renewAtMs: expiresAtMs - aheadMs, expiresAtMs };
}

function fieldsOf(body: Uint8Array): Readonly<Record<string, unknown>> {
  try {
    return JSON.parse(new TextDecoder().decode(body)) ?? {};
  } catch {
    return {};
  }
}

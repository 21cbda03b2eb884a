/** Fetches and caches the bearer tokens of OAuth 2's client credentials grant (RFC 6749, 4.4). */

import { setTimeout as sleep } from "node:timers/promises";
import type { OAuth2Spec, Target } from "@millrace/model";
import type { HttpCaller } from "./http.ts";
import { readTokenResponse, type Token, type TokenProblem, tokenCall } from "./token-request.ts";

const FIRST_BACKOFF_MS = 1_000;
const LONGEST_BACKOFF_MS = 10_000;
/** An API that refuses every token must not make us fetch them as fast as calls are made. */
const REPLACEMENT_INTERVAL_MS = 1_000;
/** A call that began before a renewal can be answered after it, and may quote the older token. */
const REMEMBERED_TOKENS = 4;
const UNUSED_FOR_MS = 600_000;

/** One client's token on this replica. All calls that need a new one share a single fetch. */
export class TokenSource {
  readonly #fetch: () => Promise<Token | TokenProblem>;
  #token: Token | undefined;
  #recent: readonly string[] = [];
  #fetching: Promise<Token | TokenProblem> | undefined;
  #failure: { readonly problem: TokenProblem; readonly retryAtMs: number } | undefined;
  #failures = 0;
  #replacedAtMs = Number.NEGATIVE_INFINITY;

  constructor(fetch: () => Promise<Token | TokenProblem>) {
    this.#fetch = fetch;
  }

  /** The tokens that a response could hold, and that must be removed from it. */
  get recent(): readonly string[] {
    return this.#recent;
  }

  /** A token that has not expired. One that soon will is renewed in the background. */
  async get(): Promise<Token | TokenProblem> {
    const token = this.#token;
    const nowMs = Date.now();
    if (token === undefined || nowMs >= token.expiresAtMs) return this.#renew();
    if (nowMs >= token.renewAtMs) void this.#renew();
    return token;
  }

  /** For a token that got a 401. If another call has had it replaced already, nothing is fetched. */
  replace(refused: Token): Promise<Token | TokenProblem> {
    if (this.#token !== refused) return this.get();
    this.#token = undefined;
    const delayMs = Math.max(this.#replacedAtMs + REPLACEMENT_INTERVAL_MS - performance.now(), 0);
    this.#replacedAtMs = performance.now() + delayMs;
    return this.#renew(delayMs);
  }

  async #renew(delayMs = 0): Promise<Token | TokenProblem> {
    const failure = this.#failure;
    if (failure && performance.now() < failure.retryAtMs) return failure.problem;
    this.#fetching ??= this.#fetchAfter(delayMs).finally(() => (this.#fetching = undefined));
    return this.#fetching;
  }

  async #fetchAfter(delayMs: number): Promise<Token | TokenProblem> {
    if (delayMs > 0) await sleep(delayMs);
    const result = await this.#fetch();
    if ("problem" in result) {
      const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** this.#failures++, LONGEST_BACKOFF_MS);
      this.#failure = { problem: result, retryAtMs: performance.now() + backoffMs };
      return result;
    }
    this.#token = result;
    this.#recent = [result.value, ...this.#recent].slice(0, REMEMBERED_TOKENS);
    this.#failure = undefined;
    this.#failures = 0;
    return result;
  }
}

/** A replica's token sources. Subscriptions that use the same client share one. */
export class TokenCache {
  readonly #http: HttpCaller;
  readonly #sources = new Map<string, { readonly source: TokenSource; usedAtMs: number }>();

  constructor(http: HttpCaller) {
    this.#http = http;
  }

  /** A rotated secret gives a new source, and so a new token at once. */
  sourceOf(spec: OAuth2Spec, clientSecret: string, caCerts: string | undefined): TokenSource {
    const key = JSON.stringify([spec, clientSecret, caCerts]);
    const entry = this.#sources.get(key) ?? this.#add(key, spec, clientSecret, caCerts);
    entry.usedAtMs = performance.now();
    return entry.source;
  }

  #add(
    key: string,
    spec: OAuth2Spec,
    clientSecret: string,
    caCerts: string | undefined,
  ): { readonly source: TokenSource; usedAtMs: number } {
    for (const [other, { usedAtMs }] of this.#sources) {
      if (performance.now() - usedAtMs > UNUSED_FOR_MS) this.#sources.delete(other);
    }
    const target: Target = { kind: "http", url: spec.tokenUrl, caCerts };
    const call = tokenCall(spec, clientSecret);
    const source = new TokenSource(async () => {
      // A token's life may have begun as soon as it was asked for.
      const askedAtMs = Date.now();
      return readTokenResponse(await this.#http.send(target, call), askedAtMs, Date.now());
    });
    const entry = { source, usedAtMs: 0 };
    this.#sources.set(key, entry);
    return entry;
  }
}

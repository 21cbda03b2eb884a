import { fromHttpBytes, type HeaderList } from "@millrace/events";
import { ACCESS_TOKEN, queryOf, type RequestHead } from "../request.ts";
import type { Scheme } from "../scheme.ts";

const CREDENTIAL_HEADERS = new Set(["authorization", "proxy-authorization", "cookie"]);

/** What may be kept of a request's head, once it is verified. */
export interface CleanHead {
  /** Names are in lower case. */
  readonly headers: HeaderList;
  readonly query: readonly (readonly [name: string, value: string])[];
}

export function withoutCredentials({ signature }: Scheme, head: RequestHead): CleanHead {
  const headers: [string, string][] = [];
  for (const name in head.headers) {
    if (CREDENTIAL_HEADERS.has(name) || signature?.headers.includes(name)) continue;
    const value = String(head.headers[name]);
    // Some proxies copy the whole URL into a header, such as X-Original-URI.
    if (!value.includes(`${ACCESS_TOKEN}=`)) headers.push([name, value]);
  }
  const text = queryOf(head);
  const query = text === "" ? [] : [...new URLSearchParams(text)];
  return { headers, query: query.filter(([name]) => name !== ACCESS_TOKEN) };
}

/** The values of `$headers` and `$query`. Of a repeated parameter, the first counts. */
export function variablesOf({ headers, query }: CleanHead): Record<"headers" | "query", object> {
  const texts = headers.map(([name, value]) => [name, fromHttpBytes(value) ?? value] as const);
  return { headers: Object.fromEntries(texts), query: Object.fromEntries(query.toReversed()) };
}

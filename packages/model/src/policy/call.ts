/** The fields that shape a call to a subscriber. Steps, branches, Subscriptions and Triggers share them. */

import type { JsonTemplate } from "@millrace/expressions";

export const METHODS = ["POST", "GET", "PUT", "PATCH", "DELETE"] as const;
export type Method = (typeof METHODS)[number];

/** A plain HTTP request. Its strings are templates, and it has at most one of the three bodies. */
export interface RequestSpec {
  readonly method?: Method;
  readonly path?: string;
  readonly query?: Readonly<Record<string, string>>;
  readonly headers?: Readonly<Record<string, string>>;
  readonly json?: JsonTemplate;
  readonly form?: Readonly<Record<string, string>>;
  readonly text?: string;
}

/** The name in `data` for the response's body, or a template for each of several names. */
export type ResultSpec = string | Readonly<Record<string, JsonTemplate>>;

export interface CallSpec {
  /** An expression. If it is false, no call is made. */
  readonly when?: string;
  readonly request?: RequestSpec;
  readonly result?: ResultSpec;
}

/** These fields alone, out of a spec that has others too. */
export function callOf({ when, request, result }: CallSpec): CallSpec {
  return {
    ...(when !== undefined && { when }),
    ...(request !== undefined && { request }),
    ...(result !== undefined && { result }),
  };
}

/** Names what a request does at its destination, as in `PUT /stock/{% data.sku %}`. */
export function operationOf({ request }: CallSpec): string | undefined {
  return request && `${request.method ?? "POST"} ${request.path ?? ""}`.trim();
}

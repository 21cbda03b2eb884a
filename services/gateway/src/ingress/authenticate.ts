/** Ingress, stage 2: whether the producer may publish. */

import type { IncomingMessage } from "node:http";
import { ApiError } from "@millrace/api";
import type { ResourceName } from "@millrace/model";
import { accessTokenOf } from "@millrace/webhooks";
import type { Credentials } from "../access/guard.ts";
import { identify } from "../access/identify.ts";
import { checkAddress, checkRight } from "../access/rights.ts";
import { type INGRESS_ROUTES, ruleOf } from "../access/route-table.ts";
import { type Access, bearerTokenOf, tokenCheck } from "../http/access.ts";

/**
 * Throws unless the request may send to the address. Returns the owner of the request's
 * `Idempotency-Key`, or undefined for the keys that producers share.
 */
type Authenticate = (request: IncomingMessage, to: ResourceName) => string | undefined;

type IngressRoute = (typeof INGRESS_ROUTES)[keyof typeof INGRESS_ROUTES];

/** Returns undefined if anyone may use the route. The table is read once, and not for each event. */
export function authenticator(
  credentials: Credentials,
  route: IngressRoute,
): Authenticate | undefined {
  const needs = ruleOf("POST", route)?.needs;
  if (needs === undefined) throw new Error(`the route table lacks ${route}`);
  if (needs === "nothing") return undefined;
  const { tokens } = credentials;
  if (tokens === undefined) return byVariables(credentials);

  return (request, to) => {
    const bearer = bearerTokenOf(request);
    const { caller } = identify(tokens, bearer ?? accessTokenOf(request));
    if (needs !== "token") checkRight(caller, needs);
    if (bearer === undefined && caller.role !== "publish") {
      throw new ApiError(401, "URLs end up in logs, so only a publish token is accepted in one");
    }
    checkAddress(caller, to);
    return tokens.keyOwnerOf(caller);
  };
}

function byVariables({ adminToken, publishToken }: Access): Authenticate | undefined {
  if (!publishToken) return undefined;
  const variable = "MILLRACE_PUBLISH_TOKEN";
  const checkHeader = tokenCheck(
    adminToken ? [publishToken, adminToken] : [publishToken],
    variable,
  );
  // URLs end up in proxies' logs, so the admin token is never accepted in one.
  const checkQuery = tokenCheck([publishToken], variable);
  return (request) => {
    const bearer = bearerTokenOf(request);
    if (bearer === undefined) checkQuery(accessTokenOf(request));
    else checkHeader(bearer);
    return undefined;
  };
}

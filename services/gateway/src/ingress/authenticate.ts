/** Ingress, stage 2: whether the producer may publish. */

import { accessTokenOf } from "@millrace/webhooks";
import { type Access, bearerTokenOf, type Guard, tokenCheck } from "../http/access.ts";

/** Returns undefined if no publish token is set, in which case anyone may publish. */
export function authenticator({ adminToken, publishToken }: Access): Guard | undefined {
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
    return bearer === undefined ? checkQuery(accessTokenOf(request)) : checkHeader(bearer);
  };
}

/** Ingress, stage 2: whether the producer may publish. */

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
    return bearer === undefined ? checkQuery(queryTokenOf(request.url)) : checkHeader(bearer);
  };
}

/** The CloudEvents webhook specification asks for this, for senders that can only be given a URL. */
function queryTokenOf(url = ""): string | undefined {
  const [, query = ""] = /\?(.*)/s.exec(url) ?? [];
  // A token made with base64 holds plus signs, and people paste it into a URL without escaping them.
  return new URLSearchParams(query.replaceAll("+", "%2B")).get("access_token") ?? undefined;
}

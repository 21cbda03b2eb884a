import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { BlockList, isIP } from "node:net";
import { ApiError } from "@millrace/api";

export interface Access {
  readonly adminToken?: string;
  readonly publishToken?: string;
  readonly publicUrl?: string;
}

/** Throws unless the request may pass. */
export type Guard = (request: Request) => void;

type Request = Pick<IncomingMessage, "headers" | "url">;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

export function isLoopback(host: string): boolean {
  const bare = host.replace(/^\[(.*)\]$/, "$1");
  const family = isIP(bare);
  if (family === 0) return bare.toLowerCase() === "localhost";
  return LOOPBACK.check(bare, family === 6 ? "ipv6" : "ipv4");
}

export function controlGuard({ adminToken, publicUrl }: Access): Guard {
  if (!adminToken) return strangerGuard(publicUrl);
  const check = tokenCheck([adminToken], "MILLRACE_ADMIN_TOKEN");
  return (request) => check(bearerTokenOf(request));
}

export function ingressGuard({ adminToken, publishToken }: Access): Guard | undefined {
  if (!publishToken) return undefined;
  const variable = "MILLRACE_PUBLISH_TOKEN";
  const checkHeader = tokenCheck(
    adminToken ? [publishToken, adminToken] : [publishToken],
    variable,
  );
  // Addresses end up in proxies' logs, so the admin token is never taken from one.
  const checkQuery = tokenCheck([publishToken], variable);
  return (request) => {
    const bearer = bearerTokenOf(request);
    return bearer === undefined ? checkQuery(queryTokenOf(request)) : checkHeader(bearer);
  };
}

function bearerTokenOf({ headers }: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1];
}

/** The CloudEvents webhook specification asks for this, for senders that can only be given a URL. */
function queryTokenOf({ url = "" }: Request): string | undefined {
  const [, query = ""] = /\?(.*)/s.exec(url) ?? [];
  // A token made with base64 holds plus signs, and people paste it into an address as it is.
  return new URLSearchParams(query.replaceAll("+", "%2B")).get("access_token") ?? undefined;
}

function tokenCheck(tokens: readonly string[], variable: string): (token?: string) => void {
  // Digests have one length, so comparing them tells nothing of a token's.
  const digestOf = (token: string): Buffer => createHash("sha256").update(token).digest();
  const digests = tokens.map(digestOf);
  return (token) => {
    if (token === undefined) throw new ApiError(401, `this needs a bearer token; set ${variable}`);
    const given = digestOf(token);
    if (!digests.some((digest) => timingSafeEqual(digest, given))) {
      throw new ApiError(401, `the bearer token is not the server's ${variable}`);
    }
  };
}

/** Any web page can make a browser call loopback, but it cannot choose these two headers. */
function strangerGuard(publicUrl: string | undefined): Guard {
  const own = publicUrl === undefined ? undefined : new URL(publicUrl);
  return ({ headers }) => {
    const named = { Host: `${own?.protocol ?? "http:"}//${headers.host}`, Origin: headers.origin };
    for (const [header, text] of Object.entries(named)) {
      if (text === undefined) continue;
      const url = URL.canParse(text) ? new URL(text) : undefined;
      if (url && (isLoopback(url.hostname) || url.origin === own?.origin)) continue;
      throw new ApiError(
        403,
        `without MILLRACE_ADMIN_TOKEN, the control API answers only to a ${header} that is ` +
          "loopback or --public-url",
      );
    }
  };
}

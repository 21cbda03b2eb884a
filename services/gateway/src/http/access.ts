import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { BlockList, isIP } from "node:net";
import { ANONYMOUS_NAME, ApiError, type Caller } from "@millrace/api";

export interface Access {
  readonly adminToken?: string;
  readonly publishToken?: string;
  readonly publicUrl?: string;
}

/** Throws unless the request may pass. */
type Guard = (request: Request) => void;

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

/** Returns a function that names a request's caller, or throws if it cannot. */
export function controlCallers({ adminToken, publicUrl }: Access): (request: Request) => Caller {
  const checkOrigin = sameOriginGuard(publicUrl);
  const checkToken = adminToken && tokenCheck([adminToken], "MILLRACE_ADMIN_TOKEN");
  return (request) => {
    if (checkToken) checkToken(bearerTokenOf(request));
    else checkOrigin(request);
    return { name: checkToken ? "admin" : ANONYMOUS_NAME, role: "admin" };
  };
}

export function bearerTokenOf({ headers }: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1];
}

/** Returns a check that throws 401 unless it is given one of `tokens`. */
export function tokenCheck(tokens: readonly string[], variable: string): (token?: string) => void {
  // Digests all have the same length, so the time that a comparison takes reveals nothing about a
  // token.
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

/**
 * Protects a control API that has no token. Any web page can make a browser call a loopback
 * address, but the page cannot choose the Host and Origin headers.
 */
function sameOriginGuard(publicUrl: string | undefined): Guard {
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

import { BlockList, isIP } from "node:net";
import { ApiError } from "@millrace/api";
import type { FastifyRequest } from "fastify";

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

export function isLoopback(host: string): boolean {
  const bare = host.replace(/^\[(.*)\]$/, "$1");
  const family = isIP(bare);
  if (family === 0) return bare.toLowerCase() === "localhost";
  return LOOPBACK.check(bare, family === 6 ? "ipv6" : "ipv4");
}

/** Any web page can make a browser call loopback, but it cannot choose these two headers. */
export function refuseStrangers({ headers }: FastifyRequest): void {
  const named = { Host: `http://${headers.host}`, Origin: headers.origin };
  for (const [header, url] of Object.entries(named)) {
    if (url !== undefined && !(URL.canParse(url) && isLoopback(new URL(url).hostname))) {
      throw new ApiError(403, `the control API answers only to a ${header} on loopback`);
    }
  }
}

import { createHash } from "node:crypto";
import { extname } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { FastifyInstance } from "fastify";

/** The built page's files, by name. */
export type ConsoleFiles = ReadonlyMap<string, Buffer>;

const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // No text can become markup, even through a mistake of ours.
  "require-trusted-types-for 'script'",
].join("; ");

const HEADERS = {
  "content-security-policy": POLICY,
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  // The names stay the same over releases, so a browser must ask whether its copy still holds.
  "cache-control": "no-cache",
  vary: "accept-encoding",
};

const ACCEPTS_GZIP = /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i;

/** Serves the page. It holds nothing of the mesh, so it needs no token. */
export function pageRoutes(app: FastifyInstance, files: ConsoleFiles): void {
  for (const [name, bytes] of files) {
    const etag = `W/"${createHash("sha256").update(bytes).digest("base64url")}"`;
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    let compressed: Promise<Buffer> | undefined;

    app.get(name === "index.html" ? "/" : `/${name}`, async ({ headers }, reply) => {
      reply.headers({ ...HEADERS, etag });
      if (headers["if-none-match"] === etag) return reply.code(304).send();
      if (!ACCEPTS_GZIP.test(headers["accept-encoding"] ?? "")) return reply.type(type).send(bytes);
      const body = await (compressed ??= promisify(gzip)(bytes));
      return reply.type(type).header("content-encoding", "gzip").send(body);
    });
  }
}

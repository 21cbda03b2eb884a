import { readdir } from "node:fs/promises";
import { fastifyStatic } from "@fastify/static";
import type { FastifyInstance } from "fastify";
import { CONSOLE_FILES } from "../access/route-table.ts";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // The browser refuses to turn text into markup, even if a bug in the console asks it to.
  "require-trusted-types-for 'script'",
].join("; ");

const HEADERS = {
  "content-security-policy": POLICY,
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  // File names stay the same from one release to the next, so a browser must revalidate its copy.
  "cache-control": "no-cache",
  vary: "accept-encoding",
};

/**
 * Serves the built console from `folder`, where each file has a gzipped copy beside it. The files
 * hold no data about the mesh, so they need no token.
 */
export async function pageRoutes(app: FastifyInstance, folder: string): Promise<void> {
  await app.register(fastifyStatic, {
    root: folder,
    // The plugin's own routes would also serve the `.gz` copies under their own names.
    serve: false,
    preCompressed: true,
    acceptRanges: false,
    cacheControl: false,
    lastModified: false,
  });
  for (const name of await readdir(folder)) {
    if (name.endsWith(".gz")) continue;
    const path = name === "index.html" ? "/" : `/${name}`;
    app.get(path, { config: { listedAs: CONSOLE_FILES } }, (request, reply) => {
      // `fetch` adds `Cache-Control: no-cache` to a conditional request. That is meant for caches
      // on the way, but the plugin would take it as a reason never to answer 304.
      delete request.headers["cache-control"];
      return reply.headers(HEADERS).sendFile(name);
    });
  }
}

import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { fastify } from "fastify";
import { afterAll, expect, test } from "vitest";
import { pageRoutes } from "./page.ts";

const folder = await mkdtemp(join(tmpdir(), "millrace-page-"));
for (const name of ["index.html", "console.js", "console.css", "console.svg"]) {
  await writeFile(join(folder, name), name);
  await writeFile(join(folder, `${name}.gz`), gzipSync(name));
}
const app = fastify();
await pageRoutes(app, folder);
afterAll(() => rm(folder, { recursive: true }));

// With `nosniff`, a browser refuses a script or a style sheet of the wrong type.
test.for([
  ["/", /^text\/html; charset=utf-8/],
  ["/console.js", /^(text|application)\/javascript; charset=utf-8/],
  ["/console.css", /^text\/css; charset=utf-8/],
  ["/console.svg", /^image\/svg\+xml/],
])("%s has its type and must be revalidated, compressed or not", async ([url, type]) => {
  for (const encoding of ["identity", "gzip, br"]) {
    const { headers } = await app.inject({ url, headers: { "accept-encoding": encoding } });
    expect(headers["content-type"]).toMatch(type);
    expect(headers["content-encoding"]).toBe(encoding === "identity" ? undefined : "gzip");
    expect(headers["cache-control"]).toBe("no-cache");
    expect(String(headers.vary)).toMatch(/accept-encoding/i);
  }
});

test.for(["/index.html", "/console.js.gz"])("%s is not a route", async (url) => {
  expect((await app.inject({ url })).statusCode).toBe(404);
});

import { once } from "node:events";
import { get } from "node:http";
import { createInterface } from "node:readline";
import { expect } from "vitest";
import type { Defer } from "./command.ts";
import type { Manifest } from "./manifests.ts";
import { readyOf, type User } from "./user.ts";

/** One request to the control API. A `body` that is text is sent as it is. */
export async function request(method: string, url: string, body?: unknown, type?: string) {
  const usual = method === "PATCH" ? "application/merge-patch+json" : "application/json";
  const response = await fetch(url, {
    method,
    ...(body !== undefined && {
      headers: { "content-type": type ?? usual },
      body: typeof body === "string" ? body : JSON.stringify(body),
    }),
  });
  return { status: response.status, headers: response.headers, body: await response.json() };
}

/** Resolves to the stored resource, and does not wait for it to be Ready. */
export async function create(user: User, manifest: Manifest) {
  const { status, body } = await request("POST", user.resourceUrl(manifest.kind), manifest);
  expect({ status, refusal: body.message }).toEqual({ status: 201 });
  return body;
}

export async function replace(user: User, manifest: Manifest) {
  const url = user.resourceUrl(manifest.kind, manifest.metadata.name);
  const { status, body } = await request("PUT", url, manifest);
  expect({ status, refusal: body.message }).toEqual({ status: 200 });
  return body;
}

export const isReady = (resource) => readyOf(resource)?.status === "True";

/** Reads `?watch=true`, one event after the other. */
export async function watch(defer: Defer, url: string, resourceVersion?: string) {
  const from = resourceVersion === undefined ? "" : `&resourceVersion=${resourceVersion}`;
  const asking = get(`${url}${url.includes("?") ? "&" : "?"}watch=true${from}`, { agent: false });
  const [response] = await once(asking, "response");
  const reader = createInterface({ input: response }).on("error", () => {});
  const lines = reader[Symbol.asyncIterator]();
  defer(() => asking.destroy());
  expect(response.statusCode).toBe(200);

  async function next() {
    const { done, value } = await lines.next();
    if (done) throw new Error("the watch ended");
    return JSON.parse(value);
  }

  /** Skips events up to the first whose object passes `wanted`, and resolves to that object. */
  async function until(wanted: (object, type: string) => boolean) {
    for (;;) {
      const { type, object } = await next();
      if (wanted(object, type)) return object;
    }
  }
  return { next, until };
}

import { createLog } from "@millrace/runtime";
import { fastify } from "fastify";
import { expect, test } from "vitest";
import { guardRoutes } from "./guard.ts";

test("a route that the table lacks is closed, even to an admin", async () => {
  const app = fastify();
  guardRoutes(app, { adminToken: "secret" }, createLog("silent"));
  app.get("/version", () => "listed");
  app.get("/forgotten", () => "not listed");
  const ask = async (url: string) =>
    (await app.inject({ url, headers: { authorization: "Bearer secret" } })).body;

  expect(await ask("/version")).toBe("listed");
  expect(await ask("/forgotten")).toContain("this route is closed");
});

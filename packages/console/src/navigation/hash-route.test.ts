import { expect, test } from "vitest";
import { type HashRoute, hrefOf, readRoute } from "./hash-route.ts";

const of = { kind: "Sequence", namespace: "shop", name: "orders.eu" } as const;

test.each<HashRoute>([
  { view: "overview" },
  { view: "graph", of, step: "orders-kn-sequence-1" },
  { view: "events", of },
  { view: "dead" },
  { view: "dead", of },
  { view: "group", key: { ...of, reason: "status", code: 422 }, before: 7 },
  { view: "group", key: { ...of, reason: "status", code: 422, cause: "order # & a/b?" } },
  { view: "group", key: { ...of, reason: "status", code: 422, cause: "" } },
  { view: "letter", id: "12" },
  { view: "runs" },
  { view: "runs", field: "subject", value: "a/b?c=d&e #é", of },
  { view: "runs", value: "1042", state: "dead", since: "1h", until: "2026-01-02T03:04:05.000Z" },
  { view: "run", run: "a1-b2" },
])("a link leads back to its view: %j", (route) => {
  expect(readRoute(hrefOf(route))).toEqual(route);
});

test.each<[string, HashRoute]>([
  ["#/search", { view: "runs" }],
  ["#/search?id=+a%3Db+", { view: "runs", field: "id", value: "a=b" }],
  [
    "#/search?subject=7&in=sequences/shop/orders.eu",
    { view: "runs", field: "subject", value: "7", of },
  ],
  ["#/runs?q=data.order%3D7", { view: "runs", field: "data.order", value: "7" }],
  ["#/runs?state=--all&since=soon&until=2026-13-01T00:00Z", { view: "runs" }],
])("%s is read as %j", (hash, route) => {
  expect(readRoute(hash)).toEqual(route);
});

test.each([
  "#/nothing",
  "#/runs/--all",
  "#/sequences/shop",
  "#/sequences/shop/--all",
  "#/dead/0",
  "#/dead/sub/a/b/c/1",
])("%s leads nowhere", (hash) => {
  expect(readRoute(hash)).toEqual({ view: "unknown" });
});

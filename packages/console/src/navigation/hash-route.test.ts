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
  { view: "search", field: "subject", value: "a/b?c=d&e #é", of },
])("a link leads back to its view: %j", (route) => {
  expect(readRoute(hrefOf(route))).toEqual(route);
});

test.each([
  "#/nothing",
  "#/sequences/shop",
  "#/sequences/shop/--all",
  "#/dead/0",
  "#/dead/sub/a/b/c/1",
])("%s leads nowhere", (hash) => {
  expect(readRoute(hash)).toEqual({ view: "unknown" });
});

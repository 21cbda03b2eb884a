import { expect, test } from "vitest";
import { messageIdsOf } from "./idempotency.ts";

const idOf = (key: string, owner?: string) =>
  messageIdsOf("millrace.channels.default.in", key, owner)(0);

test("a key with no owner has the id that earlier releases stored", () => {
  expect(idOf("order-1")).toBe("ingress.GeYl8_2h4zMy4-O6--3IGimYsGrS7_YOMkBTQMHu8Vk.0");
});

test("no choice of key reaches the keys of another owner", () => {
  const ids = [idOf("a b"), idOf("b"), idOf("b", "a"), idOf("a b", "a"), idOf("b", "c")];
  expect(new Set(ids).size).toBe(ids.length);
});

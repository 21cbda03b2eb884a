import { expect, test, vi } from "vitest";
import { DELETING_ORDER, STORING_ORDER } from "./roles.ts";

vi.mock("zod", () => {
  throw new Error("zod was loaded");
});

test("the entry point that the console and client commands import does not load zod", async () => {
  await expect(import("../index.ts")).resolves.toHaveProperty("traitsOf");
  await expect(import("../manifest/index.ts")).rejects.toMatchObject({
    cause: { message: "zod was loaded" },
  });
});

test("subscriptions are stored before their channels, and sources last", () => {
  expect(STORING_ORDER.join(" ")).toBe(
    "Endpoint Subscription Trigger Channel Broker Sequence Parallel PingSource",
  );
});

test("sources are deleted first, and channels before the subscriptions that drain them", () => {
  expect(DELETING_ORDER.join(" ")).toBe(
    "PingSource Sequence Parallel Channel Broker Subscription Trigger Endpoint",
  );
});

import { expect, test, vi } from "vitest";
import { DELETING_ORDER, STORING_ORDER } from "../index.ts";

// The console and the client commands import index.ts. If that loaded zod, this file would fail.
vi.mock("zod", () => {
  throw new Error("zod was loaded");
});

test("only the schemas load zod", async () => {
  await expect(import("../manifest/schema/names.ts")).rejects.toMatchObject({
    cause: { message: "zod was loaded" },
  });
});

test("subscriptions are stored before their channels, and sources last", () => {
  expect(STORING_ORDER.join(" ")).toBe(
    "EventTransform Endpoint Subscription Trigger Channel Broker Sequence Parallel PingSource WebhookSource",
  );
});

test("sources are deleted first, and channels before the subscriptions that drain them", () => {
  expect(DELETING_ORDER.join(" ")).toBe(
    "PingSource WebhookSource Sequence Parallel Channel Broker Subscription Trigger EventTransform Endpoint",
  );
});

import { once } from "node:events";
import { createServer } from "node:http";
import { API_HEADER, Client } from "@millrace/api";
import { expect, onTestFinished, test } from "vitest";
import { awaitEffect } from "./until-ready.ts";

const NAME = { kind: "Channel", namespace: "default", name: "orders" } as const;

/** A gateway that answers its first request, and is too busy for any other. */
async function busyGateway() {
  let requests = 0;
  const server = createServer((_request, response) => {
    if (++requests > 1) return;
    const pending = [{ ...NAME, message: "its stream is being made" }];
    response.writeHead(200, { [API_HEADER]: "v1" }).end(JSON.stringify(pending));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const client = new Client({ server: `http://127.0.0.1:${server.address().port}` });
  return { client, requests: () => requests };
}

test("a wait ends with the last known reasons, though the gateway stops answering", async () => {
  const { client } = await busyGateway();

  await expect(awaitEffect(client, [NAME], 300)).rejects.toThrow(
    "not in effect after 300ms:\n  channel/orders: its stream is being made",
  );
});

test("the time that an apply took counts towards its timeout", async () => {
  const { client, requests } = await busyGateway();
  const sinceMs = performance.now() - 60_000;

  await expect(awaitEffect(client, [NAME], 60_000, { sinceMs })).rejects.toThrow("not in effect");
  expect(requests()).toBe(1);
});

import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { startNats, test } from "../../../../test/harness/index.ts";
import { NatsClient } from "../nats/client.ts";
import { Layout } from "../nats/layout.ts";
import { Retries, retryConfig } from "./retry-records.ts";

const CONSUMER = { stream: "events", name: "reader" };
const layout = new Layout("test");

const retryAfter = (attempts) => ({ attempts, failedAtMs: 1, askedMs: 0, waitMs: 1_000 });
const addAttempt = (stored) => retryAfter((stored?.attempts ?? 0) + 1);

async function startReplica(defer, url) {
  const nats = await connect({ servers: url, reconnectTimeWait: 20, maxReconnectAttempts: -1 });
  defer(() => nats.close());
  const manager = await jetstreamManager(nats);
  await manager.streams.add(retryConfig(layout));
  const client = new NatsClient(nats, "_INBOX");
  const retries = new Retries({ client, manager, layout, apiPrefix: "$JS.API" });
  return { client, manager, retries };
}

async function twoReplicas(defer) {
  const server = await startNats(defer);
  return [await startReplica(defer, server.url), await startReplica(defer, server.url), server];
}

test("a write from a remembered page keeps what another replica wrote since", async ({ defer }) => {
  const [one, other] = await twoReplicas(defer);

  await one.retries.update(CONSUMER, 1, addAttempt);
  await other.retries.update(CONSUMER, 1, addAttempt);
  await other.retries.update(CONSUMER, 2, addAttempt);
  await one.retries.update(CONSUMER, 1, addAttempt);

  expect([...(await one.retries.all(CONSUMER))]).toEqual([
    [1, retryAfter(3)],
    [2, retryAfter(1)],
  ]);
});

test("a remembered page hides no record from a read or a removal", async ({ defer }) => {
  const [one, other] = await twoReplicas(defer);
  await one.retries.update(CONSUMER, 1, addAttempt);
  await other.retries.update(CONSUMER, 2, addAttempt);

  expect(await one.retries.get(CONSUMER, 2, 2)).toEqual(retryAfter(1));
  await one.retries.update(CONSUMER, 2, () => undefined);

  expect(await other.retries.get(CONSUMER, 2, 3)).toBeUndefined();
});

test("an attempt that another replica has made since is counted", async ({ defer }) => {
  const [one, other] = await twoReplicas(defer);
  await one.retries.update(CONSUMER, 1, addAttempt);
  expect(await one.retries.get(CONSUMER, 1, 2)).toEqual(retryAfter(1));

  await other.retries.update(CONSUMER, 1, addAttempt);

  expect(await one.retries.get(CONSUMER, 1, 3)).toEqual(retryAfter(2));
});

test("a due event needs no read while its page is being written", async ({ defer }) => {
  const [{ retries }] = await twoReplicas(defer);
  await retries.update(CONSUMER, 1, addAttempt);

  let onWrite;
  const hasBegun = new Promise((resolve) => {
    onWrite = resolve;
  });
  const writing = retries.update(CONSUMER, 2, (stored) => {
    onWrite();
    return addAttempt(stored);
  });
  await hasBegun;
  const first = await Promise.race([writing.then(() => "write"), retries.get(CONSUMER, 1, 2)]);

  expect(first).toEqual(retryAfter(1));
  await writing;
});

test("a remembered page does not bring back records that were swept", async ({ defer }) => {
  const [one, other] = await twoReplicas(defer);
  await one.retries.update(CONSUMER, 1, addAttempt);
  await other.retries.sweep(async () => true);

  await one.retries.update(CONSUMER, 2, addAttempt);

  expect([...(await one.retries.all(CONSUMER))]).toEqual([[2, retryAfter(1)]]);
});

test("a page is forgotten at a restart of NATS, which may reuse its sequence", async ({
  defer,
}) => {
  const [one, other, server] = await twoReplicas(defer);
  await one.retries.update(CONSUMER, 1, addAttempt);
  await server.stop();
  await expect.poll(() => one.client.connected || other.client.connected).toBe(false);
  await server.start();
  await expect.poll(() => one.client.connected && other.client.connected).toBe(true);
  // As after a power cut that took the stream's only write.
  await other.retries.deleteStream();
  await other.manager.streams.add(retryConfig(layout));
  await other.retries.update(CONSUMER, 2, addAttempt);

  await one.retries.update(CONSUMER, 3, addAttempt);

  expect([...(await one.retries.all(CONSUMER)).keys()]).toEqual([2, 3]);
});

import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { ids, startNats, test } from "../../../../test/harness/index.ts";
import { NatsClient } from "../nats/client.ts";
import { Layout } from "../nats/layout.ts";
import { Bucket, bucketConfig } from "./bucket.ts";

const layout = new Layout("test");

async function openBucket(defer, url) {
  const nats = await connect({ servers: url });
  defer(() => nats.close());
  const manager = await jetstreamManager(nats);
  await manager.streams.add(bucketConfig(layout, "resources"));
  const client = new NatsClient(nats, "_INBOX");
  return new Bucket(
    { client, manager, layout, apiPrefix: "$JS.API", bucketPrefix: "" },
    "resources",
  );
}

test("a first read of a large bucket misses no key that is rewritten meanwhile", async ({
  defer,
}) => {
  const { url } = await startNats(defer);
  const writer = await openBucket(defer, url);
  const keys = ids(1_000, "key");
  const write = (key, round) => writer.write(key, { round }, writer.entry(key)?.value);
  await Promise.all(keys.map((key) => write(key, 1)));
  const reader = await openBucket(defer, url);
  const firstSeen = new Promise((resolve) =>
    reader.once("change", () => resolve([...reader.entries()].length)),
  );

  // The newest keys move first, so that they leave their slices before the reader gets to them.
  await Promise.all([
    reader.sync(),
    ...keys
      .toReversed()
      .slice(0, 300)
      .map((key) => write(key, 2)),
  ]);
  await reader.sync();

  expect(await firstSeen).toBe(keys.length);
  expect(keys.map((key) => reader.entry(key))).toEqual(keys.map((key) => writer.entry(key)));
});

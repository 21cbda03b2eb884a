import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { ids, startNats, test } from "../../../../test/harness/index.ts";
import { NatsClient } from "../nats/client.ts";
import { Layout } from "../nats/layout.ts";
import { Bucket, bucketConfig } from "./bucket.ts";

const layout = new Layout("test");

async function openBucket(defer, url, more = {}) {
  const nats = await connect({ servers: url });
  defer(() => nats.close());
  const manager = await jetstreamManager(nats);
  await manager.streams.add({ ...bucketConfig(layout, "resources"), ...more });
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

test("a copy that missed a deletion until it was purged tells its listeners", async ({ defer }) => {
  const { url } = await startNats(defer);
  const deaf = { republish: undefined };
  const [writer, reader] = [await openBucket(defer, url, deaf), await openBucket(defer, url, deaf)];
  await writer.write("gone", { round: 1 }, undefined);
  await reader.sync();
  await writer.write("gone", undefined, writer.entry("gone").value);
  await writer.write("last", {}, undefined);
  await writer.forgetBefore(new Date(Date.now() + 60_000), ({ value }) => !value);
  await reader.sync();
  const changes = [];
  reader.on("change", (each) => changes.push(...each));

  await expect(reader.write("gone", undefined, reader.entry("gone").value)).rejects.toThrow(
    "changed",
  );

  expect(changes).toEqual([{ key: "gone", before: { round: 1 }, after: undefined }]);
});

import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { startNats, test } from "../../../../test/harness/index.ts";
import { NatsClient } from "../nats/client.ts";
import { Layout } from "../nats/layout.ts";
import { LogWriter } from "./log-writer.ts";
import { decodeBatch, NO_ATTEMPT } from "./records.ts";
import { historyStreamConfig } from "./streams.ts";

const layout = new Layout("test");
const reader = { kind: "Trigger", namespace: "n", name: "t", uid: "u", stream: "s" };
const recordAt = (sequence) => ({
  ...NO_ATTEMPT,
  run: "run",
  reader,
  sequence,
  storedAtMs: 1,
  timeMs: 2,
  outcome: "delivered",
});
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** The log's stream does not exist until `createLog` is called. */
async function startWriter(defer) {
  const nats = await connect({ servers: (await startNats(defer)).url });
  defer(() => nats.close());
  const manager = await jetstreamManager(nats);
  const config = historyStreamConfig(layout, "history");
  const warnings = [];
  const writer = new LogWriter(
    { client: new NatsClient(nats, "_INBOX"), layout },
    { warn: (_fields, message) => warnings.push(message) },
  );

  async function storedBatches() {
    const { state } = await manager.streams.info(config.name);
    const messages = await Promise.all(
      upTo(state.last_seq).map((seq) => manager.streams.getMessage(config.name, { seq })),
    );
    return messages
      .filter(({ subject }) => subject === layout.historySubject("records"))
      .map(({ data }) => decodeBatch(data));
  }
  return { writer, warnings, storedBatches, createLog: () => manager.streams.add(config) };
}

test("a record that waits for its response keeps its place", async ({ defer }) => {
  const { writer, storedBatches, createLog } = await startWriter(defer);
  await createLog();

  writer.add(recordAt(1));
  writer.add(recordAt(2), Buffer.from("out of stock"));
  writer.add(recordAt(3));
  await writer.flush();

  const [records] = await storedBatches();
  expect(records.map(({ sequence, particulars }) => [sequence, particulars?.response])).toEqual([
    [1, undefined],
    [2, 1],
    [3, undefined],
  ]);
});

test("a batch that was not stored is sent again, with later records", async ({ defer }) => {
  const { writer, storedBatches, createLog } = await startWriter(defer);
  writer.add(recordAt(1));
  await writer.flush();

  await createLog();
  writer.add(recordAt(2));
  await writer.flush();

  const records = (await storedBatches()).flat();
  expect(records.map(({ sequence }) => sequence)).toEqual([1, 2]);
});

test("records past the limit are dropped with a warning, and the rest are stored in batches", async ({
  defer,
}) => {
  const { writer, warnings, storedBatches, createLog } = await startWriter(defer);
  await createLog();

  for (const sequence of upTo(20_001)) writer.add(recordAt(sequence));
  await writer.flush();

  const batches = await storedBatches();
  expect(batches).toHaveLength(20);
  expect(batches.flat().map(({ sequence }) => sequence)).toEqual(upTo(20_000));
  expect(warnings).toEqual([expect.stringContaining("missing from history")]);
});

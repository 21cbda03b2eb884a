import { setTimeout as sleep } from "node:timers/promises";
import {
  type ConsumerConfig,
  type ConsumerInfo,
  DeliverPolicy,
  RetentionPolicy,
  type StreamConfig,
} from "@nats-io/jetstream";
import { ignoreErrors, isMissingStream, isOutage } from "../nats/errors.ts";
import { consumerLimit, type JetStream } from "../nats/jetstream.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import { listConsumers } from "../streams/consumer-list.ts";
import { scan } from "../streams/scan.ts";
import { BackupError } from "./errors.ts";
import { readStreamMark } from "./marks.ts";
import type { ReaderRecord, StreamRecord } from "./records.ts";
import { uploadSnapshot } from "./snapshot-api.ts";

/** A cluster starts a restored stream and its consumers after it has answered. */
const START_WAIT_MS = 60_000;
const ASK_AGAIN_MS = 100;
/** The cluster looks for each restored consumer once a second, and makes it again until it sees it. */
const REASSIGN_MS = 2_000;

/** Resolves only if every consumer has come back with at least its old backlog. */
export async function restoreStream(
  jetStream: JetStream,
  record: StreamRecord,
  chunks: AsyncIterable<Uint8Array>,
  replicas: number,
): Promise<void> {
  const { name, retention } = record.config;
  const config = {
    ...record.config,
    num_replicas: replicas,
    max_consumers: await consumerLimit(jetStream),
    // Interest retention would drop the events of a consumer that is not yet in its place.
    retention: RetentionPolicy.Limits,
  };
  await uploadSnapshot(jetStream, { config, state: record.state }, chunks);
  if (replicas > 1) await pinConsumers(jetStream, record);
  if (retention !== config.retention) {
    // nats.js's type for an update lacks this field, which servers have let change since 2.10.
    const change: Partial<StreamConfig> = { retention };
    await eventually(name, () => jetStream.manager.streams.update(name, change));
  }
  await eventually(name, async () => {
    const { readers } = await readStreamMark(jetStream, name);
    return Object.entries(record.readers).every(
      ([reader, { backlog }]) => (readers.get(reader)?.backlog ?? -1) >= backlog,
    );
  });
}

/**
 * A Subscription's consumer is configured to start with new events. A cluster makes it again on each
 * node, and nats-server 2.10 can then take that literally, and skip all that were restored. So each
 * is replaced by one whose configuration says where to start.
 */
async function pinConsumers(jetStream: JetStream, record: StreamRecord): Promise<void> {
  const { consumers } = jetStream.manager;
  const stream = record.config.name;
  const names = Object.keys(record.readers);
  const restored = await eventually(stream, async () => {
    const infos = names.length > 0 ? await listConsumers(jetStream, stream) : [];
    const started = new Set(infos.filter(hasLeader).map(({ name }) => name));
    return names.every((name) => started.has(name)) && infos;
  });
  if (names.length > 0) await sleep(REASSIGN_MS);
  await mapConcurrently(restored, async ({ name, config }) => {
    const reader = record.readers[name];
    if (reader === undefined || config.deliver_policy !== DeliverPolicy.New) return;
    const start = {
      deliver_policy: DeliverPolicy.StartSequence,
      opt_start_seq: await eventually(stream, () => startOf(jetStream, stream, config, reader)),
    };
    await eventually(stream, async () => {
      await ignoreErrors(["consumerNotFound"], consumers.delete(stream, name));
      const added = consumers.add(stream, { ...config, ...start });
      return (await ignoreErrors(["consumerExists"], added)) ?? false;
    });
  });
}

/**
 * A sequence that is no later than the consumer's oldest unfinished message. Until its very first
 * message is finished, NATS may not tell where a consumer began, and the stream's front would give it
 * events from before its Subscription was made. But it cannot have had more messages than deliveries.
 */
async function startOf(
  jetStream: JetStream,
  stream: string,
  { filter_subjects: subjects }: ConsumerConfig,
  { finishedUpTo, deliveries, deliveredUpTo }: ReaderRecord,
): Promise<number> {
  if (finishedUpTo > 0 || deliveries === 0 || subjects === undefined) return finishedUpTo + 1;
  const sequences: number[] = [];
  const range = { stream, subjects, from: 1, to: deliveredUpTo, headersOnly: true };
  for await (const page of scan(jetStream, range)) {
    for (const { sequence } of page) sequences.push(sequence);
  }
  return sequences.at(-deliveries) ?? 1;
}

function hasLeader({ cluster }: ConsumerInfo): boolean {
  return Boolean(cluster?.leader);
}

/** Repeats `step` until JetStream answers it, and it resolves to something other than false. */
async function eventually<Result>(
  stream: string,
  step: () => Promise<Result | false>,
): Promise<Result> {
  const giveUpAtMs = performance.now() + START_WAIT_MS;
  while (performance.now() < giveUpAtMs) {
    try {
      const result = await step();
      if (result !== false) return result;
    } catch (error) {
      if (!isOutage(error) && !isMissingStream(error)) throw error;
    }
    await sleep(ASK_AGAIN_MS);
  }
  throw new BackupError(`NATS has not brought back all the unfinished events of ${stream}`);
}

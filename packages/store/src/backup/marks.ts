import { RetentionPolicy } from "@nats-io/jetstream";
import { isTransientKey } from "../kv/bindings.ts";
import type { Bucket } from "../kv/bucket.ts";
import type { Resources } from "../kv/resources.ts";
import { ignoreErrors } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import { listConsumers, RETENTION } from "../streams/consumer-list.ts";
import type { MeshMark, ReaderMark, StreamMark } from "./movement.ts";
import type { BucketName } from "./records.ts";

export interface MarkedParts {
  readonly jetStream: JetStream;
  readonly resources: Resources;
  readonly buckets: Readonly<Record<BucketName, Bucket>>;
}

export async function readMeshMark({
  jetStream,
  resources,
  buckets,
}: MarkedParts): Promise<MeshMark> {
  const streams = new Map<string, StreamMark>();
  let missing: string | undefined;
  await mapConcurrently(await listStreams(jetStream), async (name) => {
    const mark = await ignoreErrors(["streamNotFound"], readStreamMark(jetStream, name));
    if (mark) streams.set(name, mark);
    else missing = name;
  });
  await Promise.all([buckets.resources.sync(), buckets.floors.sync()]);
  let floorsVersion = 0;
  for (const { key, sequence } of buckets.floors.entries()) {
    if (!isTransientKey(key)) floorsVersion = Math.max(floorsVersion, sequence);
  }
  return { edition: resources.edition, floorsVersion, streams, missing };
}

/** All of a mesh's streams but its buckets. The name alone could also fit a longer prefix. */
export async function listStreams({ manager, layout }: JetStream): Promise<string[]> {
  const names: string[] = [];
  for await (const name of manager.streams.names(`${layout.prefix}.>`)) {
    if (name.startsWith(`${layout.prefix}_`)) names.push(name);
  }
  return names;
}

export async function readStreamMark(jetStream: JetStream, name: string): Promise<StreamMark> {
  const { manager, layout } = jetStream;
  const { config, state } = await manager.streams.info(name);
  const readers = new Map<string, ReaderMark>();
  for (const info of state.consumer_count > 0 ? await listConsumers(jetStream, name) : []) {
    if (info.name === RETENTION) continue;
    readers.set(info.name, {
      deliveries: info.delivered.consumer_seq,
      deliveredUpTo: info.delivered.stream_seq,
      unacknowledged: info.num_ack_pending,
      backlog: info.num_ack_pending + info.num_pending,
      finishedUpTo: (info.num_ack_pending > 0 ? info.ack_floor : info.delivered).stream_seq,
      isInMemory: info.config.mem_storage === true,
    });
  }
  const holdsEvents =
    layout.channelUidOf(name) !== undefined || name === layout.letterStreamName("dead");
  // A Channel with no Subscription discards each event as it comes.
  const discards = config.retention === RetentionPolicy.Interest && readers.size === 0;
  const removed = holdsEvents && !discards ? state.last_seq - state.messages : 0;
  return { messages: state.messages, removed, readers };
}

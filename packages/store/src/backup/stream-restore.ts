import { setTimeout as sleep } from "node:timers/promises";
import { isOutage } from "../nats/errors.ts";
import { consumerLimit, type JetStream } from "../nats/jetstream.ts";
import { BackupError } from "./errors.ts";
import { readStreamMark } from "./marks.ts";
import type { StreamRecord } from "./records.ts";
import { uploadSnapshot } from "./snapshot-api.ts";

/** A cluster starts a restored stream's consumers after it has answered. */
const CONSUMERS_WAIT_MS = 30_000;
const ASK_AGAIN_MS = 100;

/** Resolves only if every consumer has come back with at least its old backlog. */
export async function restoreStream(
  jetStream: JetStream,
  record: StreamRecord,
  chunks: AsyncIterable<Uint8Array>,
  replicas: number,
): Promise<void> {
  const config = {
    ...record.config,
    num_replicas: replicas,
    max_consumers: await consumerLimit(jetStream),
  };
  await uploadSnapshot(jetStream, { config, state: record.state }, chunks);
  await awaitBacklogs(jetStream, record);
}

async function awaitBacklogs(
  jetStream: JetStream,
  { config: { name }, backlogs }: StreamRecord,
): Promise<void> {
  const giveUpAtMs = performance.now() + CONSUMERS_WAIT_MS;
  while (performance.now() < giveUpAtMs) {
    const mark = await readStreamMark(jetStream, name).catch((error: unknown) => {
      if (!isOutage(error)) throw error;
    });
    const isBack = ([reader, backlog]: [string, number]): boolean =>
      (mark?.readers.get(reader)?.backlog ?? -1) >= backlog;
    if (mark && Object.entries(backlogs).every(isBack)) return;
    await sleep(ASK_AGAIN_MS);
  }
  throw new BackupError(`NATS has not brought back all the unfinished events of ${name}`);
}

import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_SETTINGS, timestamp } from "@millrace/model";
import { HEARTBEAT_MS, type Log, messageOf, type NatsConnection } from "@millrace/runtime";
import { Bucket } from "../kv/bucket.ts";
import { RESTORE_HOLD, type RestoreHold } from "../kv/holds.ts";
import { ignoreErrors, isOutage } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import { openJetStream } from "../setup/open-jetstream.ts";
import { formatOf, isBeingRestored, provision, RESTORING } from "../setup/provision.ts";
import type { BackupFile } from "./backup-file.ts";
import { BackupError } from "./errors.ts";
import { listStreams } from "./marks.ts";
import { type BackupHeader, BUCKET_NAMES, type BucketName } from "./records.ts";
import { checkMayRestore } from "./snapshot-api.ts";
import { restoreStream } from "./stream-restore.ts";

export interface RestoreOptions {
  readonly prefix: string;
  readonly domain?: string;
  readonly streamReplicas: number;
  readonly log: Log;
  readonly signal: AbortSignal;
  /** Told the size of each further part of the file that NATS has taken. */
  readonly onUploaded: (bytes: number) => void;
  /** For a server that syncs lazily: gets all that it has written onto the disk. */
  readonly syncToDisk?: () => Promise<void>;
}

type Buckets = Readonly<Record<BucketName, Bucket>>;
type Entries = Readonly<Record<BucketName, Map<string, object>>>;

const JETSTREAM_WAIT_MS = 30_000;
const ASK_AGAIN_MS = 250;
/** When a cluster gives up an upload, it deletes the stream of that name, even if that is a new one. */
const ABANDONED_UPLOAD_MS = 15_000;
/** On a cluster, each stream spends seconds on electing leaders. */
const STREAMS_AT_ONCE = 16;

/**
 * Fills an empty mesh from a backup, and leaves its deliveries held. A marker is written first and
 * removed last. While it is there no service starts, and another restore may begin again.
 */
export async function restoreBackup(
  nats: NatsConnection,
  backup: BackupFile,
  options: RestoreOptions,
): Promise<void> {
  const { streamReplicas, log, signal } = options;
  const jetStream = await openJetStream(nats, options);
  const buckets = {
    resources: new Bucket(jetStream, "resources"),
    floors: new Bucket(jetStream, "floors"),
  };
  await checkNats(jetStream, backup.header, signal);
  await checkEmpty(jetStream, buckets.resources);
  if (isBeingRestored(buckets.resources) && nats.info?.cluster) {
    log.info("waiting for the cluster to give up the restore that was interrupted");
    await sleep(ABANDONED_UPLOAD_MS, undefined, { signal });
  }

  await provision(jetStream, { ...DEFAULT_SETTINGS, streamReplicas }, log);
  const { resources } = buckets;
  await resources.sync();
  await resources.write(RESTORING, {}, resources.entry(RESTORING)?.value);
  const marker = resources.entry(RESTORING)?.value;
  try {
    await options.syncToDisk?.();
    await mapConcurrently(await listStreams(jetStream), async (name) => {
      await ignoreErrors(["streamNotFound"], jetStream.manager.streams.delete(name));
    });
    await restoreStreams(jetStream, backup, options);
    await replaceEntries(buckets, entriesOf(backup, streamReplicas));
    await options.syncToDisk?.();
    await resources.write(RESTORING, undefined, marker);
  } catch (error) {
    const advice = "the mesh will not start until a restore has finished";
    throw new BackupError(`${messageOf(error)}; ${advice}`, { cause: error });
  }
}

async function checkNats(
  jetStream: JetStream,
  { natsApiLevel, natsVersion }: BackupHeader,
  signal: AbortSignal,
): Promise<void> {
  const giveUpAtMs = performance.now() + JETSTREAM_WAIT_MS;
  let level: number | undefined;
  // A cluster that has just started has no leader yet.
  while (level === undefined) {
    try {
      level = (await jetStream.manager.getAccountInfo()).api.level ?? 0;
    } catch (error) {
      if (!isOutage(error) || performance.now() > giveUpAtMs) throw error;
      await sleep(ASK_AGAIN_MS, undefined, { signal });
    }
  }
  if (level < natsApiLevel) {
    throw new BackupError(
      `it comes from nats-server ${natsVersion}, and this one is older; use that version or a later one`,
    );
  }
  await checkMayRestore(jetStream);
}

/** A mesh is empty if it has no resource, event or dead letter, and none of its services runs. */
async function checkEmpty(jetStream: JetStream, resources: Bucket): Promise<void> {
  const { manager, layout } = jetStream;
  const format = await formatOf(resources);
  if (isBeingRestored(resources)) return;

  const hasSpecs = [...resources.entries()].some(
    ({ key, value }) => value !== undefined && key.startsWith("spec."),
  );
  const streams = await listStreams(jetStream);
  const dead = await ignoreErrors(
    ["streamNotFound"],
    manager.streams.info(layout.letterStreamName("dead")),
  );
  const hasResources = hasSpecs || streams.some((name) => layout.channelUidOf(name) !== undefined);
  if (hasResources || dead?.state.messages) {
    throw new BackupError(
      `the mesh is not empty: it has ${hasResources ? "resources" : "dead letters"}; ` +
        "restore into a new --data folder, or into a NATS that has no mesh",
    );
  }
  // Services that still wait for the mesh to be set up do no harm, and send no heartbeats.
  if (format !== undefined && (await hearsService(jetStream))) {
    throw new BackupError("the mesh's services are running; stop them all first");
  }
}

async function hearsService({ client, layout }: JetStream): Promise<boolean> {
  const heartbeats = client.nats.subscribe(layout.members("*"), { callback: () => undefined });
  await sleep(2 * HEARTBEAT_MS);
  heartbeats.unsubscribe();
  return heartbeats.getReceived() > 0;
}

async function restoreStreams(
  jetStream: JetStream,
  { streams }: BackupFile,
  { streamReplicas, signal, onUploaded }: RestoreOptions,
): Promise<void> {
  async function* reported(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      signal.throwIfAborted();
      yield chunk;
      onUploaded(chunk.length);
    }
  }
  await mapConcurrently(
    streams,
    (stream) => restoreStream(jetStream, stream.record, reported(stream.chunks()), streamReplicas),
    { limit: STREAMS_AT_ONCE, stopOnError: true },
  );
}

/** The backup's entries, with the new place's settings, the restore's time and the hold on deliveries. */
function entriesOf(backup: BackupFile, streamReplicas: number): Entries {
  const entries: Entries = { resources: new Map(), floors: new Map() };
  for (const { bucket, key, value } of backup.entries) entries[bucket].set(key, value);
  entries.resources.set("settings", { ...entries.resources.get("settings"), streamReplicas });
  entries.resources.set("format", { ...entries.resources.get("format"), restoredAtMs: Date.now() });
  entries.floors.set(RESTORE_HOLD, { since: timestamp(new Date()) } satisfies RestoreHold);
  return entries;
}

/** The buckets are written in place, since services that wait for the mesh already follow them. */
async function replaceEntries(buckets: Buckets, entries: Entries): Promise<void> {
  for (const name of BUCKET_NAMES) {
    const [bucket, wanted] = [buckets[name], entries[name]];
    await bucket.sync();
    const stored = [...bucket.entries()].filter(({ key, value }) => value && key !== RESTORING);
    const keys = new Set([...stored.map(({ key }) => key), ...wanted.keys()]);
    await mapConcurrently([...keys], (key) =>
      bucket.write(key, wanted.get(key), bucket.entry(key)?.value),
    );
  }
}

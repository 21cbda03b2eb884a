import { setTimeout as sleep } from "node:timers/promises";
import {
  ownerOf,
  ownerOfStreamId,
  type Resource,
  scheduledStreamIdOf,
  timestamp,
} from "@millrace/model";
import { FORMAT_VERSION } from "@millrace/runtime";
import { isTransientKey } from "../kv/bindings.ts";
import { isMissingStream } from "../nats/errors.ts";
import type { Layout } from "../nats/layout.ts";
import { type HoldParts, whileHeld } from "./backup-hold.ts";
import { BackupError } from "./errors.ts";
import { BackupEncoder } from "./file-format.ts";
import { type MarkedParts, readMeshMark } from "./marks.ts";
import { type MeshMark, movementBetween, type StreamMark } from "./movement.ts";
import {
  type BackupContents,
  BUCKET_NAMES,
  type EntryRecord,
  type ReaderRecord,
} from "./records.ts";
import { downloadSnapshot } from "./snapshot-api.ts";

/** Where a backup goes. Any of these may throw, which ends the backup. */
export interface BackupOutput {
  write(block: Buffer): Promise<void>;
  /** All that was written is void, and the file begins again. */
  restart(cause: string): Promise<void>;
  /** Told how many of the streams have been copied. */
  progress(done: number, total: number): void;
}

const TRIES = 3;
/** The mesh counts as at rest when nothing has moved for this long. */
const REST_MS = 200;
const MOST_SETTLING_MS = 20_000;

/**
 * Copies a running mesh. The hold makes it likely that no event moves during the copy, and the marks
 * before and after prove it. So a frozen replica's late ack, an operator's command or a lapse of
 * the hold costs only another try.
 */
export function takeBackup(
  store: MarkedParts & HoldParts,
  output: BackupOutput,
): Promise<BackupContents> {
  return whileHeld(store, async () => {
    for (let tries = 1; ; tries++) {
      const before = await settle(store, output);
      const encoder = new BackupEncoder((block) => output.write(block));
      const contents = await copyBuckets(store, before, encoder);
      const missing = await copyStreams(store, before, encoder, output);
      const after = await readMeshMark(store);
      const movement = movementBetween(before, { ...after, missing: after.missing ?? missing });
      if (movement === undefined) return encoder.end().then(() => contents);
      if (tries === TRIES) throw new BackupError(`${movement} during each of ${TRIES} tries`);
      await output.restart(movement);
    }
  });
}

/** Waits for the acks, wakings and trims that were under way when the hold began. */
async function settle(store: MarkedParts, output: BackupOutput): Promise<MeshMark> {
  const giveUpAtMs = performance.now() + MOST_SETTLING_MS;
  for (let earlier = await readMeshMark(store); ; ) {
    output.progress(0, earlier.streams.size);
    await sleep(REST_MS);
    const later = await readMeshMark(store);
    const movement = movementBetween(earlier, later);
    if (movement === undefined) return later;
    if (performance.now() > giveUpAtMs) {
      throw new BackupError(`the mesh does not come to rest: ${movement}; try again later`);
    }
    earlier = later;
  }
}

/** Writes the header, and then the buckets' entries. */
async function copyBuckets(
  store: MarkedParts,
  mark: MeshMark,
  encoder: BackupEncoder,
): Promise<BackupContents> {
  const { jetStream } = store;
  const entries = entriesOf(store);
  const contents = contentsOf(jetStream.layout, mark, entries);
  await encoder.write({
    kind: "header",
    format: FORMAT_VERSION,
    prefix: jetStream.layout.prefix,
    natsVersion: jetStream.client.nats.info?.version ?? "",
    natsApiLevel: (await jetStream.manager.getAccountInfo()).api.level ?? 0,
    contents,
  });
  for (const entry of entries) await encoder.write(entry);
  return contents;
}

/** Stops at a stream that NATS does not find, and resolves to its name. */
async function copyStreams(
  { jetStream }: MarkedParts,
  mark: MeshMark,
  encoder: BackupEncoder,
  output: BackupOutput,
): Promise<string | undefined> {
  let done = 0;
  for (const [name, stream] of mark.streams) {
    try {
      await downloadSnapshot(
        jetStream,
        name,
        (described) => encoder.write({ kind: "stream", ...described, readers: readersOf(stream) }),
        (bytes) => encoder.write({ kind: "chunk", bytes }),
      );
    } catch (error) {
      if (isMissingStream(error)) return name;
      throw error;
    }
    output.progress(++done, mark.streams.size);
  }
  return undefined;
}

/**
 * The buckets come from their copies in memory, which stand at one instant. JetStream's snapshot of
 * a bucket could miss a key that is written again while the snapshot is read.
 */
function entriesOf({ buckets }: MarkedParts): EntryRecord[] {
  return BUCKET_NAMES.flatMap((bucket) =>
    [...buckets[bucket].entries()].flatMap(({ key, value }): EntryRecord[] => {
      const isLeftOut = value === undefined || (bucket === "floors" && isTransientKey(key));
      return isLeftOut ? [] : [{ kind: "entry", bucket, key, value }];
    }),
  );
}

/** A snapshot may lack a consumer whose state is in memory. The channel actor makes that again. */
function readersOf({ readers }: StreamMark): Record<string, ReaderRecord> {
  const stored = [...readers].filter(([, reader]) => !reader.isInMemory);
  return Object.fromEntries(
    stored.map(([name, { backlog, finishedUpTo, deliveries, deliveredUpTo }]) => [
      name,
      { backlog, finishedUpTo, deliveries, deliveredUpTo },
    ]),
  );
}

function contentsOf(
  layout: Layout,
  { streams }: MeshMark,
  entries: readonly EntryRecord[],
): BackupContents {
  let unfinished = 0;
  for (const [name, { messages, readers }] of streams) {
    const id = layout.channelUidOf(name);
    if (id === undefined) continue;
    if (id === scheduledStreamIdOf(ownerOfStreamId(id))) unfinished += messages;
    for (const { backlog } of readers.values()) unfinished += backlog;
  }
  const specs = entries.filter(({ key }) => key.startsWith("spec."));
  return {
    time: timestamp(new Date()),
    resources: specs.filter(({ value }) => ownerOf(value as Resource) === undefined).length,
    unfinished,
    deadLetters: streams.get(layout.letterStreamName("dead"))?.messages ?? 0,
  };
}

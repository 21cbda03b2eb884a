import type { Settings } from "@millrace/model";
import { callApi } from "../nats/api.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { finishedUpToIn, type Snapshot, snapshotOf, streamInfoOf } from "../streams/snapshot.ts";
import { releasePage } from "./retention-consumer.ts";
import { olderUpTo } from "./expiry.ts";
import { crowdedUpTo, type StreamContents, isWorthReleasing, roomForFinished } from "./plan.ts";

export interface TrimRequest {
  readonly uid: string;
  readonly settings: Settings;
  /** The part of the finished events that storage has room for, from 0 to 1. */
  readonly share: number;
  /** The consumers that should be there. One that is not has lost its file, and will be restored. */
  readonly readerUids: readonly string[];
}

export interface Trimmed {
  /** Events went before the dedupe window was over, so their keys may be forgotten. */
  readonly isEarly: boolean;
  /** It ran out of time, and should be called again. */
  readonly hasMore: boolean;
}

const NOTHING: Trimmed = { isEarly: false, hasMore: false };
/** Writes may be waiting for the room that a trim makes. */
const RELEASE_FOR_MS = 500;
const RELEASE_PAGE = 256;

/** Removes the finished events of one stream that are too old, or that there is no room for. */
export async function trim(jetStream: JetStream, request: TrimRequest): Promise<Trimmed> {
  const { uid, settings, share, readerUids } = request;
  const { epoch } = jetStream.client;
  const info = await streamInfoOf(jetStream, uid);
  const snapshot = info?.state.messages ? await snapshotOf(jetStream, uid, info) : undefined;
  if (snapshot?.retention === undefined) return NOTHING;
  const { config, state } = snapshot.info;
  const present = new Set(snapshot.readers.map((reader) => reader.uid));
  if (!readerUids.every((each) => present.has(each))) return NOTHING;
  if (snapshot.backlog >= state.messages) return NOTHING;

  const contents = await contentsOf(jetStream, snapshot);
  const { releasedUpTo, finishedUpTo } = contents;
  const byAge = await olderUpTo(jetStream, snapshot.info, releasedUpTo, settings.dedupeWindowMs);
  const byRoom = crowdedUpTo(contents, roomForFinished(contents, settings, share));
  const expiredUpTo = Math.max(byAge, byRoom);

  // A server that has lost writes gives their sequences to new events.
  if (jetStream.client.epoch !== epoch) return NOTHING;
  const purgeUpTo = Math.min(expiredUpTo, finishedUpTo);
  // To the server, a purge of what comes before sequence 0 or 1 is a purge of everything.
  if (purgeUpTo >= Math.max(state.first_seq, 1)) {
    await callApi(jetStream, `STREAM.PURGE.${config.name}`, { seq: purgeUpTo + 1 });
  }

  const from = Math.max(releasedUpTo, purgeUpTo);
  // After a restart, only the retention consumer holds events for a reader that lived in memory.
  const mayRelease = !snapshot.readers.some(({ isInMemory }) => isInMemory);
  const mustRelease = byRoom > from || isWorthReleasing(contents, expiredUpTo);
  const hasMore =
    mayRelease && mustRelease && (await release(jetStream, snapshot, from, expiredUpTo));
  return { isEarly: byRoom > Math.max(byAge, releasedUpTo), hasMore };
}

async function contentsOf(jetStream: JetStream, snapshot: Snapshot): Promise<StreamContents> {
  const { messages, bytes, first_seq, last_seq } = snapshot.info.state;
  const { retention } = snapshot;
  const acknowledged = retention?.inProgress ? retention.ackedUpTo : retention?.deliveredUpTo;
  return {
    messages,
    bytes,
    lastSequence: last_seq,
    backlog: snapshot.backlog,
    releasedUpTo: Math.max(first_seq - 1, acknowledged ?? 0),
    // The server turns a purge that takes the last message into a purge of everything, which can
    // catch an event that is stored just then. So the last one is left to be released.
    finishedUpTo: Math.min(await finishedUpToIn(jetStream, snapshot), last_seq - 1),
  };
}

/** Resolves to whether it ran out of time. */
async function release(
  jetStream: JetStream,
  { info, retention }: Snapshot,
  from: number,
  upTo: number,
): Promise<boolean> {
  const deadline = performance.now() + RELEASE_FOR_MS;
  const page = Math.min(RELEASE_PAGE, retention?.largestPull ?? RELEASE_PAGE);
  for (let reached: number | undefined = from; reached !== undefined && reached < upTo; ) {
    if (performance.now() > deadline) return true;
    reached = await releasePage(jetStream, info.config.name, Math.min(page, upTo - reached), upTo);
  }
  return false;
}

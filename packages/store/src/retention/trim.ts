import type { Settings } from "@millrace/model";
import type { StreamInfo } from "@nats-io/jetstream";
import { millis } from "@nats-io/transport-node";
import type { JetStream } from "../nats/jetstream.ts";
import { purgeUpTo } from "../streams/messages.ts";
import {
  finishedUpToIn,
  releasedUpToIn,
  type Snapshot,
  snapshotOf,
  streamInfoOf,
} from "../streams/snapshot.ts";
import { serverTimeOf, storedUpTo } from "../streams/time-search.ts";
import { keylessUpTo } from "./keyless.ts";
import { crowdedUpTo, isWorthReleasing, roomForFinished, type StreamContents } from "./plan.ts";
import { releasePage } from "./retention-consumer.ts";

export interface TrimRequest {
  readonly uid: string;
  readonly settings: Settings;
  /** How long history keeps this stream's finished events. */
  readonly keepMs: number;
  /** History has no room for events that were stored by this time. Zero if it has room for all. */
  readonly horizonMs: number;
  /** The sequence up to which a checkpoint says that every reader has finished, or zero. */
  readonly checkpointedUpTo: number;
  /** The fraction of the finished events that storage has room for, from 0 to 1. */
  readonly share: number;
  /**
   * The consumers that the stream should have. If one is missing, it has lost its state file and
   * will be restored, so nothing is trimmed: its events would look finished.
   */
  readonly readerUids: readonly string[];
}

export interface Trimmed {
  /** Events were removed before the dedupe window ended, so JetStream may forget their ids. */
  readonly isEarly: boolean;
  /** The trim ran out of time, and should be run again. */
  readonly hasMore: boolean;
  /** The last event that is still stored although it has left the dedupe window. Or zero. */
  readonly settledUpTo: number;
}

const NOTHING: Trimmed = { isEarly: false, hasMore: false, settledUpTo: 0 };
/** A trim stops releasing after this long, since writes may be waiting for it to end. */
const RELEASE_FOR_MS = 500;
const RELEASE_PAGE = 256;
/** A search by time of this many steps leaves at most a 256th of the messages for the next trim. */
const SEARCH_STEPS = 8;

/**
 * Removes the finished events of one stream that are too old, or that there is no room for.
 *
 * It first purges the front of the stream, up to the first unfinished event. Expired events after
 * that one are released instead: the retention consumer acknowledges them, and JetStream removes
 * those that no reader needs.
 */
export async function trim(jetStream: JetStream, request: TrimRequest): Promise<Trimmed> {
  const { uid, settings, share, readerUids } = request;
  const { epoch } = jetStream.client;
  const info = await streamInfoOf(jetStream, uid);
  if (!info?.state.messages || isAtRest(info, request)) return NOTHING;
  const snapshot = await snapshotOf(jetStream, uid, info);
  if (snapshot?.retention === undefined) return NOTHING;
  const { config, state } = snapshot.info;
  const present = new Set(snapshot.readers.map((reader) => reader.uid));
  if (!readerUids.every((each) => present.has(each))) return NOTHING;

  const { byWindow, byHistory } = await expiryOf(jetStream, snapshot, request);
  // The slowest reader needs every event, though others may be far ahead of it.
  if (snapshot.backlog >= state.messages) return { ...NOTHING, settledUpTo: byWindow };
  const contents = await contentsOf(jetStream, snapshot);
  const { releasedUpTo, finishedUpTo } = contents;
  const byRoom = crowdedUpTo(contents, roomForFinished(contents, settings, share));
  const expiredUpTo = Math.max(byHistory, byRoom);

  // If the connection broke, the server may have lost writes and given their sequences to new
  // events. The positions that were read above would then purge unfinished events.
  if (jetStream.client.epoch !== epoch) return NOTHING;
  const purgedUpTo = Math.min(expiredUpTo, finishedUpTo);
  if (purgedUpTo >= state.first_seq) await purgeUpTo(jetStream, config.name, purgedUpTo);

  const from = Math.max(releasedUpTo, purgedUpTo);
  // A restart of NATS loses a reader whose state is in memory. Only the retention consumer then
  // keeps that reader's events, so it must not release them.
  const mayRelease = !snapshot.readers.some(({ isInMemory }) => isInMemory);
  const mustRelease = byRoom > from || isWorthReleasing(contents, expiredUpTo);
  const hasMore =
    mayRelease && mustRelease && (await release(jetStream, snapshot, from, expiredUpTo));
  return {
    isEarly: byRoom > Math.max(byWindow, byHistory, releasedUpTo),
    hasMore,
    settledUpTo: byWindow > Math.max(from, expiredUpTo) ? byWindow : 0,
  };
}

/** Most streams only keep history. The stream's own state shows that, without asking its consumers. */
function isAtRest(info: StreamInfo, request: TrimRequest): boolean {
  const { settings, share, keepMs, horizonMs, checkpointedUpTo } = request;
  const { messages, bytes, first_ts, last_seq } = info.state;
  // With no backlog, every message counts as finished, which is the worst case for room.
  const hasRoom = roomForFinished({ messages, bytes, backlog: 0 }, settings, share) >= messages;
  const isYoung = Date.parse(first_ts) > Math.max(serverTimeOf(info) - keepMs, horizonMs);
  return checkpointedUpTo === last_seq && hasRoom && isYoung;
}

async function contentsOf(jetStream: JetStream, snapshot: Snapshot): Promise<StreamContents> {
  const { messages, bytes, last_seq } = snapshot.info.state;
  return {
    messages,
    bytes,
    lastSequence: last_seq,
    backlog: snapshot.backlog,
    releasedUpTo: releasedUpToIn(snapshot),
    // The server turns a purge that includes the last message into a purge of everything, which can
    // catch an event that is stored at that moment. So the last message is only ever released.
    finishedUpTo: Math.min(await finishedUpToIn(jetStream, snapshot), last_seq - 1),
  };
}

/**
 * `byWindow` is the last sequence that has left the dedupe window. `byHistory` is the last that
 * neither history nor a producer's key needs any more.
 */
async function expiryOf(
  jetStream: JetStream,
  snapshot: Snapshot,
  { keepMs, horizonMs }: TrimRequest,
): Promise<{ byWindow: number; byHistory: number }> {
  const { info } = snapshot;
  const nowMs = serverTimeOf(info);
  const after = releasedUpToIn(snapshot);
  const upTo = (timeMs: number): Promise<number> =>
    storedUpTo(jetStream, info, timeMs, { after, steps: SEARCH_STEPS });

  // The stream's own window counts, since a WebhookSource's is longer than the mesh's.
  const windowStartMs = nowMs - millis(info.config.duplicate_window);
  const byWindow = await upTo(windowStartMs);
  const keptFromMs = Math.max(nowMs - keepMs, horizonMs);
  if (keptFromMs < windowStartMs) return { byWindow, byHistory: await upTo(keptFromMs) };
  if (horizonMs <= windowStartMs) return { byWindow, byHistory: byWindow };

  const range = { from: Math.max(byWindow, after) + 1, to: await upTo(horizonMs) };
  return { byWindow, byHistory: await keylessUpTo(jetStream, info.config.name, range) };
}

/** Releases the messages up to `upTo`, page by page. Resolves to whether it ran out of time. */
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

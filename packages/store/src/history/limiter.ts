import { allChannels, historyOfStream } from "@millrace/model";
import { millis } from "@nats-io/transport-node";
import type { StreamInfo } from "@nats-io/jetstream";
import type { Resources } from "../kv/resources.ts";
import { callApi } from "../nats/api-request.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import type { Retention } from "../retention/retention.ts";
import { accountStorage } from "../storage/limits.ts";
import type { Channels } from "../streams/channels.ts";
import { purgeUpTo } from "../streams/messages.ts";
import { releasedUpToIn, snapshotOf, streamInfoOf } from "../streams/snapshot.ts";
import { serverTimeOf, storedUpTo, timeAt } from "../streams/time-search.ts";
import { type Holding, horizonFor } from "./horizon.ts";
import { HISTORY_STREAMS, historyInfoOf } from "./streams.ts";

interface Parts {
  readonly jetStream: JetStream;
  readonly resources: Resources;
  readonly channels: Channels;
  readonly retention: Retention;
}

/** History is cut to this part of its limit, so that cuts are rare. */
const AFTER_CUT = 0.9;
/** Other processes trim too, and events finish, which changes history without adding a byte. */
const MEASUREMENT_VALID_MS = 30_000;

/**
 * Keeps history within its limits. History is the finished events in all channels, together with
 * its own log and index. Each channel's trim removes its events once they are too old. This class
 * does the same for the log, and applies `--history-bytes`, which no single channel can know about.
 */
export class HistoryLimiter {
  readonly #parts: Parts;
  /** `streamBytes` includes unfinished events, and `usedBytes` is the whole account's. */
  #measured = { streamBytes: 0, usedBytes: 0, atMs: Number.NEGATIVE_INFINITY };

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Removes the records that are older than any channel keeps its events. */
  async expire(log: StreamInfo): Promise<void> {
    const { resources } = this.#parts;
    const longestMs = allChannels(resources).reduce(
      (most, { metadata }) => Math.max(most, historyOfStream(metadata.uid, resources).keepMs),
      resources.settings.historyMs,
    );
    await this.#purgeLog(serverTimeOf(log) - longestMs);
  }

  /** Applies `--history-bytes`. The account's `usedBytes` usually show that nothing need be read. */
  async applyLimit(usedBytes: number): Promise<void> {
    const { jetStream, resources } = this.#parts;
    const { historyBytes, streamReplicas } = resources.settings;
    const last = this.#measured;
    const isRecent = performance.now() - last.atMs < MEASUREMENT_VALID_MS;
    const mostBytes = isRecent ? last.streamBytes + usedBytes - last.usedBytes : usedBytes;
    if (mostBytes <= historyBytes) return;

    // The caller's figure may be from before the last cut, and would then hide as much new history.
    const account = await accountStorage(jetStream, streamReplicas);
    const { holdings, streamBytes } = await this.#measure();
    this.#measured = { streamBytes, usedBytes: account.usedBytes, atMs: performance.now() };
    const bytes = sumOf(holdings);
    if (bytes > historyBytes) await this.#cut(holdings, bytes - historyBytes * AFTER_CUT);
  }

  /** When storage is short: keeps only the newest `share` of history, from 0 to 1. */
  async giveWay(share: number): Promise<void> {
    const { holdings } = await this.#measure();
    await this.#cut(holdings, sumOf(holdings) * (1 - share));
  }

  async #cut(holdings: readonly Holding[], excessBytes: number): Promise<void> {
    const horizonMs = await horizonFor(holdings, excessBytes);
    if (horizonMs === 0) return;
    await this.#parts.retention.trimAllUpTo(horizonMs);
    await this.#purgeLog(horizonMs);
  }

  async #purgeLog(upToMs: number): Promise<void> {
    const { jetStream } = this.#parts;
    for (const stream of HISTORY_STREAMS) {
      const info = await historyInfoOf(jetStream, stream);
      if (!info?.state.messages) continue;
      const upTo = await storedUpTo(jetStream, info, upToMs);
      // The server turns a purge of the last message into a purge of all that it holds by then.
      if (upTo === info.state.last_seq)
        await callApi(jetStream, `STREAM.PURGE.${info.config.name}`);
      else await purgeUpTo(jetStream, info.config.name, upTo);
    }
  }

  async #measure(): Promise<{ holdings: Holding[]; streamBytes: number }> {
    const { jetStream, channels, resources } = this.#parts;
    const holdings: Holding[] = [];
    let streamBytes = 0;
    const hold = ({ config, state }: StreamInfo, from: number, unfinished: number): void => {
      streamBytes += state.bytes;
      holdings.push({
        from,
        to: state.last_seq,
        bytes: state.bytes * Math.max(0, 1 - unfinished / state.messages),
        timeAt: (sequence) => timeAt(jetStream, config.name, sequence),
      });
    };

    await mapConcurrently(await channels.uids(), async (uid) => {
      const info = await streamInfoOf(jetStream, uid);
      if (!info?.state.messages) return;
      // A WebhookSource keeps its events for days because of their ids. They cannot make room, so
      // counting them would only push out all other history.
      if (millis(info.config.duplicate_window) > resources.settings.dedupeWindowMs) return;
      const snapshot = await snapshotOf(jetStream, uid, info);
      if (snapshot === undefined) return;
      const cancelled = snapshot.readers.reduce((sum, reader) => sum + reader.cancelled, 0);
      hold(info, releasedUpToIn(snapshot) + 1, snapshot.backlog + cancelled);
    });
    for (const stream of HISTORY_STREAMS) {
      const info = await historyInfoOf(jetStream, stream);
      if (info?.state.messages) hold(info, info.state.first_seq, 0);
    }
    return { holdings, streamBytes };
  }
}

function sumOf(holdings: readonly Holding[]): number {
  return holdings.reduce((sum, { bytes }) => sum + bytes, 0);
}

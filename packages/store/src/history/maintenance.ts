import { setTimeout as sleep } from "node:timers/promises";
import { type Log, messageOf } from "@millrace/runtime";
import type { JetStream } from "../nats/jetstream.ts";
import { Indexer } from "./indexer.ts";
import type { HistoryLimiter } from "./limiter.ts";
import { historyInfoOf } from "./streams.ts";

const INTERVAL_MS = 1_000;
const EXPIRE_MS = 30_000;
/** After a slow round, rest this many times as long, so that a large mesh stays nearly idle. */
const REST_FACTOR = 4;

/** Indexes history and keeps it within its limits, until the connection closes. Gateways run this. */
export async function maintainHistory(
  jetStream: JetStream,
  limiter: HistoryLimiter,
  usedBytes: () => number,
  log: Log,
): Promise<void> {
  const indexer = new Indexer(jetStream);
  let expiredAtMs = Number.NEGATIVE_INFINITY;

  async function round(): Promise<void> {
    const info = await historyInfoOf(jetStream, "history");
    if (info === undefined) return;
    await limiter.applyLimit(usedBytes());
    await indexer.follow(info);
    if (performance.now() - expiredAtMs < EXPIRE_MS) return;
    expiredAtMs = performance.now();
    await limiter.expire(info);
  }

  while (!jetStream.client.nats.isClosed()) {
    const startMs = performance.now();
    let restMs = 0;
    try {
      await round();
      restMs = (performance.now() - startMs) * REST_FACTOR;
    } catch (err) {
      log.debug({ err }, `cannot maintain history: ${messageOf(err)}`);
    }
    await sleep(Math.max(INTERVAL_MS, restMs), undefined, { ref: false });
  }
}

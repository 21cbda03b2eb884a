import { setTimeout as sleep } from "node:timers/promises";
import {
  type AnyChannel,
  allChannels,
  type ChannelKind,
  nameOf,
  type ResourceName,
} from "@millrace/model";
import { messageOf } from "@millrace/runtime";
import type { Mesh, Service } from "@millrace/store";
import { audit } from "../perform/repair.ts";
import { streamsOf } from "../streams.ts";

/** Trimming is a purge, which rewrites the state of every consumer, so it should be rare. */
const MAX_INTERVAL_MS = 30_000;
const MIN_INTERVAL_MS = 1_000;
/**
 * Gives the actors time to restore consumers after NATS restarts, before an audit counts losses.
 */
const STARTUP_DELAY_MS = 500;

/**
 * Periodically removes expired, finished events from the streams of the channels that this replica
 * owns, one stream at a time. After each reconnection it first audits each stream for lost events,
 * because damaged files show up when NATS restarts.
 */
export function startTrimming(
  mesh: Mesh,
  owns: (name: ResourceName<ChannelKind>) => boolean,
): Service {
  const { store, log } = mesh;
  const { client } = store.jetStream;
  /** The streams that have been audited since the connection was last made. */
  let audited = new Set<string>();
  let wakeUp = new AbortController();
  let isStopped = false;

  async function visit(channel: AnyChannel, uid: string): Promise<void> {
    if (!audited.has(uid)) {
      const since = audited;
      await audit(mesh, channel, uid).then(
        () => since.add(uid),
        (err: unknown) => log.debug({ err }, `cannot audit a channel: ${messageOf(err)}`),
      );
    }
    await store.retention.trim(uid);
  }

  async function run(): Promise<void> {
    for (let delayMs = STARTUP_DELAY_MS; !isStopped; ) {
      await sleep(delayMs, undefined, { signal: wakeUp.signal, ref: false }).catch(() => undefined);
      const wasWoken = wakeUp.signal.aborted;
      wakeUp = new AbortController();
      const quarterMs = store.resources.settings.dedupeWindowMs / 4;
      delayMs = wasWoken
        ? STARTUP_DELAY_MS
        : Math.min(Math.max(quarterMs, MIN_INTERVAL_MS), MAX_INTERVAL_MS);
      for (const channel of wasWoken ? [] : allChannels(store.resources)) {
        if (!owns(nameOf(channel))) continue;
        for (const { uid } of streamsOf(channel)) if (!isStopped) await visit(channel, uid);
      }
    }
  }

  client.on("reconnect", () => {
    audited = new Set();
    wakeUp.abort();
  });
  void run();
  return {
    async stop() {
      isStopped = true;
      wakeUp.abort();
    },
  };
}

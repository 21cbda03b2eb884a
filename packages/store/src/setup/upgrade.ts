import { setTimeout as sleep } from "node:timers/promises";
import { HEARTBEAT_MS, type Heartbeat, FORMAT_VERSION, type ActorBus } from "@millrace/runtime";
import type { ConsumerState, Consumers } from "../streams/consumers.ts";
import { isRefusal } from "../nats/errors.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { Layout } from "../nats/layout.ts";
import { Acker, ackSubjectFor } from "../consume/acker.ts";
import type { Retention } from "../retention/retention.ts";
import type { Channels } from "../streams/channels.ts";

/** The parts of the store that an upgrade uses. */
interface StoreParts {
  readonly jetStream: JetStream;
  readonly channels: Channels;
  readonly consumers: Consumers;
  readonly retention: Retention;
}

/** Long enough for two announcements of every replica, one that is reconnecting included. */
const SILENCE_MS = 2.5 * HEARTBEAT_MS;

/**
 * Listens for replicas of an earlier release. They read the format only at their start, so nothing
 * else would keep them from working on data that they misread. Gateways do not announce themselves.
 */
export class OlderReplicas {
  readonly #sinceMs = performance.now();
  #heard: { readonly service: string; readonly atMs: number } | undefined;

  constructor(bus: ActorBus, layout: Layout) {
    bus.listen<Heartbeat>(layout.members("*"), ({ format = 1 }, subject) => {
      const service = subject.slice(layout.members("").length);
      // A subscription replica also announces itself as a dispatcher.
      if (format >= FORMAT_VERSION || service === "dispatcher") return;
      this.#heard = { service, atMs: performance.now() };
    });
  }

  /** What to wait for, if one has been heard lately. */
  get obstacle(): string | undefined {
    const heard = this.#heard;
    if (heard === undefined || performance.now() - heard.atMs > SILENCE_MS) return undefined;
    return `every replica of an earlier release to stop (a ${heard.service} service still runs)`;
  }

  /** Resolves once it has listened for long enough that a silence means that there are none. */
  async waitForHeartbeats(): Promise<void> {
    await sleep(Math.max(0, this.#sinceMs + SILENCE_MS - performance.now()));
  }
}

/** Brings the streams from format 1 to 2. No dispatcher runs meanwhile, and it is safe to repeat. */
export async function upgradeStreams(store: StoreParts): Promise<void> {
  const { channels, consumers, retention } = store;
  await mapConcurrently(await channels.uids(), async (uid) => {
    const readers = await consumers.list(uid);
    for (const reader of readers) await makeRetriesDue(store, uid, reader);
    // If JetStream refuses either, the channel's actor tries again and says why in its status.
    await unlessRefused(channels.applyLimits(uid));
    await unlessRefused(retention.reconcile(uid, readers.length));
  });
}

/**
 * Format 1 has no record of which events wait for a retry, so an edit could not reschedule them.
 * They are tried once now, and get their record if they fail again.
 */
async function makeRetriesDue(
  store: StoreParts,
  uid: string,
  reader: ConsumerState,
): Promise<void> {
  if (reader.inProgress === 0) return;
  const acker = new Acker(store.jetStream.client);
  const address = store.consumers.ofEvents(uid, reader.uid);
  const { subjects, ackedUpTo, deliveredUpTo: to } = reader;
  const pages = store.channels.read(uid, {
    subjects,
    from: ackedUpTo + 1,
    to,
    headersOnly: true,
  });
  try {
    for await (const page of pages) {
      // The server ignores a nak for an event that is already acknowledged.
      for (const { sequence } of page) acker.nak(ackSubjectFor(address, reader, sequence), 0);
      acker.flush();
    }
  } catch {
    // With no room for a scan's consumer, they come when their wait is over.
  }
}

/** By the clock that stamps the messages, which may differ from ours. */
export async function serverTimeMs({ manager, layout }: JetStream): Promise<number> {
  const { ts } = await manager.streams.info(layout.letterStreamName("dead"));
  return ts === undefined ? Date.now() : Date.parse(ts);
}

async function unlessRefused(request: Promise<void>): Promise<void> {
  try {
    await request;
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
}

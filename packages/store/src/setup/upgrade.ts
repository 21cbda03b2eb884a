import { setTimeout as sleep } from "node:timers/promises";
import { type ActorBus, FORMAT_VERSION, type Heartbeat, HEARTBEAT_MS } from "@millrace/runtime";
import { Acker, ackSubjectFor } from "../consume/acker.ts";
import { isRefusal } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { Layout } from "../nats/layout.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import type { Retention } from "../retention/retention.ts";
import type { Channels } from "../streams/channels.ts";
import type { Consumers, ConsumerState } from "../streams/consumers.ts";

/** The parts of the store that an upgrade works on. */
interface Parts {
  readonly jetStream: JetStream;
  readonly channels: Channels;
  readonly consumers: Consumers;
  readonly retention: Retention;
}

/** Long enough for two heartbeats of every replica, even of one that is reconnecting. */
const SILENCE_MS = 2.5 * HEARTBEAT_MS;

/**
 * Listens for the heartbeats of replicas of an earlier release. Those check the format version only
 * when they start, so after an upgrade they would go on working on data that they misread. An
 * earlier gateway cannot be detected, because gateways send no heartbeats.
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

  /** Describes what to wait for, if an older replica has been heard recently. */
  get obstacle(): string | undefined {
    const heard = this.#heard;
    if (heard === undefined || performance.now() - heard.atMs > SILENCE_MS) return undefined;
    return `every replica of an earlier release to stop (a ${heard.service} service still runs)`;
  }

  /** Resolves once any older replica would have been heard, so that `obstacle` can be trusted. */
  async waitForHeartbeats(): Promise<void> {
    await sleep(Math.max(0, this.#sinceMs + SILENCE_MS - performance.now()));
  }
}

/** Upgrades the streams from format 1 to 2. No dispatcher runs meanwhile. It is safe to repeat. */
export async function upgradeStreams(store: Parts): Promise<void> {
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
 * This naks them all, so that each is tried once now and gets a retry record if it fails again.
 */
async function makeRetriesDue(store: Parts, uid: string, reader: ConsumerState): Promise<void> {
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
    // The stream may have no room for the scan's consumer. The events are then simply redelivered
    // when their delay is over.
  }
}

/** The time by the server's clock, which stamps the messages and may differ from ours. */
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

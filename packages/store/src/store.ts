import { setTimeout as sleep } from "node:timers/promises";
import {
  type AnyChannel,
  type AnySubscription,
  arrivalsStreamIdOf,
  channelOf,
  dedupeWindowMsOf,
  hasRouter,
  isChannel,
  type Settings,
  streamIdOf,
  scheduledStreamIdOf,
} from "@millrace/model";
import {
  ActorBus,
  FORMAT_VERSION,
  type Log,
  messageOf,
  type NatsConnection,
} from "@millrace/runtime";
import { AuditStore } from "./audit/audit-store.ts";
import { Retries } from "./consume/retry-records.ts";
import { DeadLetterStore } from "./dead-letters/dead-letter-store.ts";
import { Dispatchers } from "./dispatchers/dispatchers.ts";
import { HistoryLimiter } from "./history/limiter.ts";
import { LogReader } from "./history/log-reader.ts";
import { LogWriter } from "./history/log-writer.ts";
import { maintainHistory } from "./history/maintenance.ts";
import { Bindings } from "./kv/bindings.ts";
import { Bucket } from "./kv/bucket.ts";
import { Holds } from "./kv/holds.ts";
import { Resources } from "./kv/resources.ts";
import { Withdrawals } from "./kv/withdrawals.ts";
import { IncompatibleError, isMissingStream, isRefusal } from "./nats/errors.ts";
import { hasAtomicBatches, type JetStream } from "./nats/jetstream.ts";
import type { Layout } from "./nats/layout.ts";
import { FULL } from "./nats/publish.ts";
import { Runs } from "./publish/runs.ts";
import { ChannelWriter } from "./publish/writer.ts";
import { Retention } from "./retention/retention.ts";
import { openJetStream } from "./setup/open-jetstream.ts";
import {
  applyDeadLetterLimit,
  explainNoAnswer,
  formatOf,
  isBeingRestored,
  provision,
  writeFormat,
} from "./setup/provision.ts";
import { OlderReplicas, serverTimeMs, upgradeStreams } from "./setup/upgrade.ts";
import { type Disk, Headroom } from "./storage/headroom.ts";
import { Channels } from "./streams/channels.ts";
import { Consumers, type ConsumerState } from "./streams/consumers.ts";
import { type Sizes, sizesOf } from "./streams/sizes.ts";
import { Arrivals } from "./waits/arrivals.ts";
import { Decisions } from "./waits/decisions.ts";
import { ScheduledEvents } from "./waits/scheduled-events.ts";
import { readStreamStats, type StreamStats } from "./streams/stream-stats.ts";

export interface StoreOptions {
  readonly prefix: string;
  /**
   * Only the gateway passes settings, and it then sets the installation up. The other services wait
   * until it has done so.
   */
  readonly settings?: Settings;
  readonly domain?: string;
  /** Called when NATS answers, but the installation's buckets are gone. */
  readonly onLost: () => void;
  /** Given when this process runs the NATS server, and so can see its disk. */
  readonly disk?: Disk;
  readonly log: Log;
  readonly signal?: AbortSignal;
}

/**
 * The copies of the buckets follow republished writes, which can be lost. So the copies are also
 * checked against the server this often.
 */
const SYNC_MS = 2_000;
/**
 * A cluster node that is catching up can report a stream as missing, but not for this many syncs.
 */
const SYNCS_UNTIL_LOST = 8;
const OPEN_RETRY_MS = 250;
const UNFINISHED_RESTORE =
  "a restore of this mesh has not finished; if it was interrupted, restore the backup again";

/** The entry point to everything that one installation keeps in JetStream. */
export class Store {
  readonly jetStream: JetStream;
  readonly resources: Resources;
  readonly bindings: Bindings;
  readonly holds: Holds;
  /** The buckets themselves, which only a backup needs. */
  readonly buckets: { readonly resources: Bucket; readonly floors: Bucket };
  readonly channels: Channels;
  readonly consumers: Consumers;
  readonly deadLetterStore: DeadLetterStore;
  readonly retries: Retries;
  readonly retention: Retention;
  readonly headroom: Headroom;
  readonly writer: ChannelWriter;
  readonly olderReplicas: OlderReplicas;
  readonly withdrawals: Withdrawals;
  readonly dispatchers: Dispatchers;
  readonly runs: Runs;
  readonly historyWriter: LogWriter;
  readonly historyReader: LogReader;
  readonly scheduled: ScheduledEvents;
  readonly arrivals: Arrivals;
  readonly decisions: Decisions;
  readonly audit: AuditStore;
  readonly #historyLimiter: HistoryLimiter;
  readonly #resourceBucket: Bucket;
  #hasBatches = false;
  #maxPayload = 0;
  #noticeSeen = 0;
  #sizes: Sizes | undefined;

  private constructor(clients: JetStream, { log, disk }: StoreOptions) {
    const floors = new Bucket(clients, "floors");
    this.bindings = new Bindings(floors);
    this.holds = new Holds(floors);
    this.withdrawals = new Withdrawals(floors, this.bindings);
    const jetStream: JetStream = {
      ...clients,
      countCancelled: (stream, reader, after) =>
        this.withdrawals.countAfter({ stream, reader }, after),
    };
    this.jetStream = jetStream;
    this.#resourceBucket = new Bucket(jetStream, "resources");
    this.buckets = { resources: this.#resourceBucket, floors };
    this.resources = new Resources(this.#resourceBucket);
    this.channels = new Channels(jetStream, (uid) => ({
      ...this.resources.settings,
      dedupeWindowMs: dedupeWindowMsOf(this.resources.withUid(uid), this.resources),
      ...this.sizes,
      hasBatches: this.#hasBatches,
    }));
    this.consumers = new Consumers(jetStream);
    this.deadLetterStore = new DeadLetterStore(jetStream);
    this.retries = new Retries(jetStream);
    const bus = new ActorBus(jetStream.client.nats, log);
    this.olderReplicas = new OlderReplicas(bus, jetStream.layout);
    this.dispatchers = new Dispatchers(jetStream, bus);
    this.runs = new Runs(this.resources);
    this.historyWriter = new LogWriter(jetStream, log);
    this.historyReader = new LogReader(jetStream);

    const { resources, bindings, holds, channels } = this;
    const retention = new Retention({ jetStream, resources, bindings, holds, channels, log });
    this.#historyLimiter = new HistoryLimiter({ jetStream, resources, channels, retention });
    const shrinkHistory = (share: number): Promise<void> => this.#historyLimiter.giveWay(share);
    const headroom = new Headroom({ jetStream, resources, retention, shrinkHistory, log, disk });
    const groupsWrites = (): boolean =>
      this.#hasBatches && resources.settings.groupCommit !== false;
    this.retention = retention;
    this.headroom = headroom;
    this.writer = new ChannelWriter({
      jetStream,
      resources,
      retention,
      headroom,
      groupsWrites,
      countScheduled: (uid) => this.scheduled.countOf(uid),
    });
    this.scheduled = new ScheduledEvents(this);
    this.arrivals = new Arrivals(jetStream);
    this.decisions = new Decisions(jetStream);
    this.audit = new AuditStore(jetStream);

    resources.on("spec", (changed) => {
      const own = changed.metadata.uid;
      if (!resources.isDeleted(own)) return;
      if (!isChannel(changed)) return this.writer.forget(arrivalsStreamIdOf(own));
      for (const uid of [own, streamIdOf(changed), scheduledStreamIdOf(own)]) {
        this.writer.forget(uid);
        retention.forget(uid);
      }
    });
    this.resources.on("settings", () => this.#refreshSizes());
    this.#refreshSizes();
  }

  /** Waits for as long as JetStream is not up, or the gateway has not yet set things up. */
  static async open(nats: NatsConnection, options: StoreOptions): Promise<Store> {
    const { settings, log, signal } = options;
    const store = new Store(await openJetStream(nats, options), options);

    let reported: string | undefined;
    for (;;) {
      const obstacle = await store.#load(options);
      if (obstacle === undefined) break;
      if (obstacle !== reported) log.info(`waiting for ${obstacle}`);
      reported = obstacle;
      await sleep(OPEN_RETRY_MS, undefined, { signal });
    }
    store.#keepInSync(options.onLost);
    await store.headroom.measure();
    if (settings) store.#startMaintenance(log);
    return store;
  }

  get layout(): Layout {
    return this.jetStream.layout;
  }

  get connected(): boolean {
    return this.jetStream.client.connected;
  }

  /** What keeps this process from being ready, although it is connected. */
  get obstacle(): string | undefined {
    const { shortage } = this.headroom;
    // JetStream's storage limit does not count, because a gateway that is taken out of service
    // could not be used to make room.
    if (shortage && shortage !== "storage") return FULL[shortage];
    const { obstacle } = this.olderReplicas;
    return obstacle && `waiting for ${obstacle}`;
  }

  /** The size limits on events, lowered where needed to fit the server's `max_payload`. */
  get sizes(): Sizes {
    return (this.#sizes ??= sizesOf(this.resources.settings, this.#maxPayload));
  }

  async consumerOf(subscription: AnySubscription): Promise<ConsumerState | undefined> {
    const channel = this.resources.get(channelOf(subscription));
    return channel && (await this.consumers.get(streamIdOf(channel), subscription.metadata.uid));
  }

  async streamStats(signal: AbortSignal): Promise<Map<string, StreamStats>> {
    return readStreamStats(this.jetStream, await this.channels.uids(), signal);
  }

  async routerOf(channel: AnyChannel): Promise<ConsumerState | undefined> {
    const { uid } = channel.metadata;
    return hasRouter(channel) ? this.consumers.get(uid, uid) : undefined;
  }

  async sync(): Promise<void> {
    await Promise.all([this.resources.sync(), this.bindings.sync()]);
  }

  /**
   * The read that fences deliveries. Once it resolves, this process knows every binding, lease and
   * pause that was stored before the call. Pauses are kept with the resources, which are read only
   * if the bindings' bucket holds a new notice of a change.
   */
  async confirm(): Promise<void> {
    await this.bindings.sync();
    const { notice } = this.bindings;
    if (notice === this.#noticeSeen) return;
    await this.resources.sync();
    this.#noticeSeen = notice;
  }

  /** Makes one attempt to load the installation. Resolves to what to wait for, or to undefined. */
  async #load({ settings, domain, log }: StoreOptions): Promise<string | undefined> {
    try {
      const format = await formatOf(this.#resourceBucket);
      if (isBeingRestored(this.#resourceBucket)) {
        if (settings) throw new IncompatibleError(UNFINISHED_RESTORE);
        return "a restore to finish";
      }
      const isOlder = format !== undefined && format < FORMAT_VERSION;
      if (isOlder && settings) await this.olderReplicas.waitForHeartbeats();
      const { obstacle } = this.olderReplicas;
      if (obstacle) return obstacle;

      if (settings) await this.#setUp(settings, format, log);
      else if (format !== FORMAT_VERSION)
        return `a gateway to ${isOlder ? "upgrade" : "set up"} the mesh`;
      await this.sync();
      this.#hasBatches = await hasAtomicBatches(this.jetStream);
      return undefined;
    } catch (error) {
      if (error instanceof IncompatibleError) throw error;
      if (isRefusal(error) && !isMissingStream(error)) {
        throw new IncompatibleError(`JetStream refuses to set up the mesh: ${error.message}`);
      }
      return `${await explainNoAnswer(this.jetStream, domain)}: ${messageOf(error)}`;
    }
  }

  /** The format version is written last, so the other services wait until the setup is complete. */
  async #setUp(given: Settings, format: number | undefined, log: Log): Promise<void> {
    const settings = await provision(this.jetStream, given, log);
    await this.sync();
    await this.resources.writeSettings(settings);
    await this.resources.createRunSecret();
    if (format === FORMAT_VERSION) return;
    if (format === undefined) return writeFormat(this.#resourceBucket);
    log.info(`upgrading the stored data from format version ${format} to ${FORMAT_VERSION}`);
    await upgradeStreams(this);
    await writeFormat(this.#resourceBucket, await serverTimeMs(this.jetStream));
  }

  /** The work on the whole mesh that every gateway does, for as long as it is connected. */
  #startMaintenance(log: Log): void {
    const { jetStream, headroom } = this;
    void this.#tidyPeriodically(log);
    void headroom.watch();
    void maintainHistory(jetStream, this.#historyLimiter, () => headroom.usedBytes, log);
  }

  async #tidyPeriodically(log: Log): Promise<void> {
    for (;;) {
      await sleep(SYNC_MS, undefined, { ref: false });
      if (this.jetStream.client.nats.isClosed()) return;
      await applyDeadLetterLimit(this.jetStream, this.resources.settings).catch((err: unknown) =>
        log.debug({ err }, `cannot check the limit on dead letters: ${messageOf(err)}`),
      );
      // The next round tries again.
      await this.holds.removeExpired().catch(() => undefined);
    }
  }

  #refreshSizes(): void {
    this.#maxPayload = this.jetStream.client.nats.info?.max_payload ?? this.#maxPayload;
    this.#sizes = undefined;
  }

  #keepInSync(onLost: () => void): void {
    const { client } = this.jetStream;
    let denials = 0;
    const sync = (): void => {
      this.sync().then(
        () => (denials = 0),
        (error: unknown) => isMissingStream(error) && ++denials === SYNCS_UNTIL_LOST && onLost(),
      );
    };
    const timer = setInterval(sync, SYNC_MS);
    client.on("reconnect", sync).on("reconnect", () => this.#refreshSizes());
    // The server that we have reconnected to may be an older one, without atomic batches.
    client.on("reconnect", () => {
      const learn = (has: boolean): boolean => (this.#hasBatches = has);
      hasAtomicBatches(this.jetStream).then(learn, () => undefined);
    });
    void client.nats.closed().then(() => clearInterval(timer));
  }
}

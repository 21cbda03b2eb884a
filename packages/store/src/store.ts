import { setTimeout as sleep } from "node:timers/promises";
import type { Message } from "@millrace/events";
import {
  type AnyChannel,
  type AnySubscription,
  channelOf,
  feedOf,
  type Settings,
} from "@millrace/model";
import { type Log, messageOf, type NatsConnection } from "@millrace/runtime";
import { jetstreamManager } from "@nats-io/jetstream";
import { Bucket } from "./bucket.ts";
import { type ChannelCensus, takeCensus } from "./census.ts";
import { Channels } from "./channels.ts";
import { type ConsumerState, Consumers } from "./consumers.ts";
import { Shelves } from "./dead/shelves.ts";
import { DuplicateReader, publishAlone, storeOnce } from "./duplicates.ts";
import { IncompatibleError, isMissingStream, isRefusal } from "./errors.ts";
import { Floors } from "./floors.ts";
import { GroupCommit } from "./group-commit.ts";
import { hasAtomicBatches, type JetStream } from "./jetstream.ts";
import { Layout } from "./layout.ts";
import { Link } from "./link.ts";
import { checkServer, explainSilence, fitShelves, isProvisioned, provision } from "./provision.ts";
import { type Duplicate, type Published, publishWithId } from "./publish.ts";
import { Resources } from "./resources.ts";
import { type Sizes, sizesOf } from "./sizes.ts";

export interface StoreOptions {
  readonly prefix: string;
  /** The gateway brings the settings, and sets the installation up. Other services wait for it. */
  readonly settings?: Settings;
  readonly domain?: string;
  /** Called when NATS answers, but no longer has the installation. */
  readonly onLost: () => void;
  readonly log: Log;
  readonly signal?: AbortSignal;
}

/** A repeated write can be lost, so the copies are also checked this often. */
const SYNC_MS = 2_000;
/** A cluster's node can deny a stream while it catches up, but not for this many syncs. */
const SYNCS_UNTIL_LOST = 8;
const OPEN_RETRY_MS = 250;

/** One installation's data in JetStream. */
export class Store {
  readonly jetStream: JetStream;
  readonly resources: Resources;
  readonly floors: Floors;
  readonly channels: Channels;
  readonly consumers: Consumers;
  readonly shelves: Shelves;
  readonly #resourceBucket: Bucket;
  readonly #groupCommit: GroupCommit;
  readonly #duplicates: DuplicateReader;
  #hasBatches = false;
  #maxPayload = 0;
  #noticeTaken = 0;
  #sizes: Sizes | undefined;

  private constructor(jetStream: JetStream) {
    this.jetStream = jetStream;
    this.#resourceBucket = new Bucket(jetStream, "resources");
    this.resources = new Resources(this.#resourceBucket);
    this.floors = new Floors(new Bucket(jetStream, "floors"));
    this.channels = new Channels(jetStream, () => ({
      ...this.resources.settings,
      ...this.sizes,
      hasBatches: this.#hasBatches,
    }));
    this.#groupCommit = new GroupCommit(jetStream.link);
    this.#duplicates = new DuplicateReader(jetStream);
    this.consumers = new Consumers(jetStream);
    this.shelves = new Shelves(jetStream);
    this.resources.on("settings", () => this.#measure());
    this.#measure();
  }

  /** Waits for as long as JetStream is not up, or the gateway has not yet set things up. */
  static async open(nats: NatsConnection, options: StoreOptions): Promise<Store> {
    const { prefix, domain, settings, log, signal } = options;
    checkServer(nats.info?.version ?? "0");
    // A leaf node, or one node of a cluster, may have none and still reach it.
    if (!nats.info?.jetstream && !nats.info?.cluster && domain === undefined) {
      throw new IncompatibleError("this nats-server has JetStream turned off; start it with -js");
    }
    const apiPrefix = domain === undefined ? "$JS.API" : `$JS.${domain}.API`;
    const layout = new Layout(prefix);
    const store = new Store({
      link: new Link(nats, layout.inboxes),
      manager: await jetstreamManager(nats, { apiPrefix, checkAPI: false }),
      domain,
      apiPrefix,
      bucketPrefix: domain === undefined ? "" : `${apiPrefix}.`,
      layout,
    });

    let reported: string | undefined;
    for (;;) {
      const obstacle = await store.#load(options);
      if (obstacle === undefined) break;
      if (obstacle !== reported) log.info(`waiting for ${obstacle}`);
      reported = obstacle;
      await sleep(OPEN_RETRY_MS, undefined, { signal });
    }
    store.#keepInSync(options.onLost);
    if (settings) void store.#keepShelvesFitted(log);
    return store;
  }

  get layout(): Layout {
    return this.jetStream.layout;
  }

  get connected(): boolean {
    return this.jetStream.link.connected;
  }

  /** The limits on events, after what the server's `max_payload` leaves room for. */
  get sizes(): Sizes {
    return (this.#sizes ??= sizesOf(this.resources.settings, this.#maxPayload));
  }

  /** Only on a lone server, whose every restart shows here as a reconnection. */
  get groupsRemovals(): boolean {
    const { link, domain } = this.jetStream;
    const server = link.nats.info;
    const isLone = server?.jetstream === true && !server.cluster && domain === undefined;
    return isLone && this.#groupsWrites;
  }

  get #groupsWrites(): boolean {
    return this.#hasBatches && this.resources.settings.groupCommit !== false;
  }

  /** Stores a message in a channel. `stream` names it, where several subjects lead to one. */
  publish(subject: string, message: Message, id?: string, stream = subject): Promise<Published> {
    const send = (current: string): Promise<Published | Duplicate> =>
      this.#groupsWrites
        ? this.#groupCommit.publish(stream, { subject, message, id: current })
        : publishWithId(this.jetStream.link, subject, message, current);
    return storeOnce(id ?? "", send, (duplicate, current) =>
      this.#duplicates.prove(duplicate, current, message.body.length),
    );
  }

  /**
   * Stores an event under its producer's key. A delivered event leaves its channel, so a duplicate
   * could not be proven by reading it. It therefore goes in no batch.
   */
  publishKeyed(subject: string, message: Message, id: string): Promise<Published> {
    return publishAlone(this.jetStream.link, subject, message, id);
  }

  async consumerOf(subscription: AnySubscription): Promise<ConsumerState | undefined> {
    const channel = this.resources.get(channelOf(subscription));
    return channel && (await this.consumers.get(feedOf(channel), subscription.metadata.uid));
  }

  async census(signal: AbortSignal): Promise<Map<string, ChannelCensus>> {
    return takeCensus(this.jetStream, await this.channels.uids(), signal);
  }

  async routerOf({ kind, metadata }: AnyChannel): Promise<ConsumerState | undefined> {
    return kind === "Broker" ? this.consumers.get(metadata.uid, metadata.uid) : undefined;
  }

  async sync(): Promise<void> {
    await Promise.all([this.resources.sync(), this.floors.sync()]);
  }

  /** Resolves once every floor, lead and pause that was stored before the call is known here. */
  async confirm(): Promise<void> {
    await this.floors.sync();
    const { notice } = this.floors;
    if (notice === this.#noticeTaken) return;
    await this.resources.sync();
    this.#noticeTaken = notice;
  }

  /** Says what is in the way, if anything is. */
  async #load({ settings, domain }: StoreOptions): Promise<string | undefined> {
    try {
      if (settings) await provision(this.jetStream, this.#resourceBucket, settings);
      if (!(await isProvisioned(this.#resourceBucket))) return "a gateway to set up the mesh";
      if (settings) await this.resources.writeSettings(settings);
      await this.sync();
      this.#hasBatches = await hasAtomicBatches(this.jetStream);
      return undefined;
    } catch (error) {
      if (error instanceof IncompatibleError) throw error;
      if (isRefusal(error) && !isMissingStream(error)) {
        throw new IncompatibleError(`JetStream refuses to set up the mesh: ${error.message}`);
      }
      return `${await explainSilence(this.jetStream, domain)}: ${messageOf(error)}`;
    }
  }

  async #keepShelvesFitted(log: Log): Promise<void> {
    for (;;) {
      await sleep(SYNC_MS, undefined, { ref: false });
      if (this.jetStream.link.nats.isClosed()) return;
      await fitShelves(this.jetStream, this.resources.settings).catch((err: unknown) =>
        log.debug({ err }, `cannot check the limit on dead letters: ${messageOf(err)}`),
      );
    }
  }

  #measure(): void {
    this.#maxPayload = this.jetStream.link.nats.info?.max_payload ?? this.#maxPayload;
    this.#sizes = undefined;
  }

  #keepInSync(onLost: () => void): void {
    const { link } = this.jetStream;
    let denials = 0;
    const sync = (): void => {
      this.sync().then(
        () => (denials = 0),
        (error: unknown) => isMissingStream(error) && ++denials === SYNCS_UNTIL_LOST && onLost(),
      );
    };
    const timer = setInterval(sync, SYNC_MS);
    link.on("reconnect", sync).on("reconnect", () => this.#measure());
    // The server that has come back may be an older one.
    link.on("reconnect", () => {
      const learn = (has: boolean): boolean => (this.#hasBatches = has);
      hasAtomicBatches(this.jetStream).then(learn, () => undefined);
    });
    void link.nats.closed().then(() => clearInterval(timer));
  }
}

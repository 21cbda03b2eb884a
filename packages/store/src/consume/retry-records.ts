import { coalesce } from "@millrace/runtime";
import { DiscardPolicy } from "@nats-io/jetstream";
import { type ApiMessage, callApi, getMessage } from "../nats/api-request.ts";
import { ignoreErrors, isMissingStream, UnavailableError } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { Layout } from "../nats/layout.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import { causeOf, publish } from "../nats/publish.ts";
import type { ConsumerAddress } from "../streams/consumers.ts";
import type { WantedConfig } from "../streams/reconfigure.ts";
import { subjectsIn } from "../streams/snapshot.ts";

/** What is stored about an event that waits for a retry. */
export interface Retry {
  /** The number of failed calls. JetStream's delivery count also rises when no call was made. */
  readonly attempts: number;
  readonly failedAtMs: number;
  /** The delay that the last response asked for in `Retry-After`. */
  readonly askedMs: number;
  /** The time from the failure to the redelivery that the nak asked for. */
  readonly waitMs: number;
  /** A few words on the last failure. They never quote a response. */
  readonly cause?: string;
  /**
   * Only in a flow that can undo: up to this count of deliveries, none made a call that may have
   * taken effect. It is -1 once one has.
   */
  readonly knownUpTo?: number;
  /** The wait is that of one among several calls. The step's own policy does not give it. */
  readonly isPerCall?: boolean;
}

/** The record of an event that is due now, whatever its policy says. */
export function madeDue(retry: Retry): Retry {
  return { ...retry, failedAtMs: 0 };
}

/**
 * Returns an event's new record, or undefined to remove it. It is called again after a conflict.
 */
export type Change = (stored: Retry | undefined) => Retry | undefined;

type Entries = Map<number, Retry>;
type StoredEntry = [
  sequence: number,
  attempts: number,
  failedAtMs: number,
  askedMs: number,
  waitMs: number,
  cause?: string | null,
  rare?: Pick<Retry, "knownUpTo" | "isPerCall">,
];

interface Pending {
  readonly sequence: number;
  readonly change: Change;
}

/**
 * A page is one message of the retry stream, and holds the records of many events. This is a page's
 * state in memory: the changes that are still to be written, and the function that writes them.
 */
interface Page {
  readonly pending: Pending[];
  readonly store: () => Promise<Entries>;
  users: number;
}

/** A page as the stream held it at some time. The sequence is 0 if it held none. */
interface PageVersion {
  readonly sequence: number;
  readonly entries: ReadonlyMap<number, Retry>;
}

/**
 * This many consecutive sequences share a page. Events that fail together are usually neighbours in
 * the stream, so their records take one read and one write.
 */
const NEIGHBOURS = 64;
/** The most pages that a consumer has. Each is a subject, which costs the server memory. */
const PAGES = 256;
const MOST_CONFLICTS = 50;
/** The process remembers this many pages, so that it can write one without reading it first. */
const REMEMBERED_PAGES = 64;
/** Pages grow past this only behind a long backlog, and are then not worth their memory. */
const REMEMBERED_ENTRIES = 4 * NEIGHBOURS;
/** A cluster node that is catching up can report a stream as missing, but not for this long. */
const CATCHING_UP_MS = 16_000;

export function retryConfig(layout: Layout): WantedConfig {
  return {
    name: layout.retryStream,
    subjects: [layout.barrier("retries"), `${layout.retryRoot}.*.*.*`],
    max_msgs_per_subject: 1,
    discard: DiscardPolicy.New,
  };
}

/**
 * Keeps a record for each event that waits for a retry. JetStream tells how many of a consumer's
 * events are unacknowledged, but not which. So besides counting attempts, the records tell `find`
 * which events wait, and let an edit reschedule them.
 *
 * Losing a record cannot lose an event: the event only gets further attempts. If NATS has no room
 * for the retry stream, the methods fail and `isOff` is true.
 */
export class Retries {
  readonly #jetStream: JetStream;
  readonly #pages = new Map<string, Page>();
  /** The version of each page that was last written, oldest first. It may be out of date. */
  readonly #remembered = new Map<string, PageVersion>();
  #deniedSinceMs: number | undefined;

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
    // A server that has lost writes gives their sequences to other versions.
    jetStream.client.on("reconnect", () => this.#remembered.clear());
  }

  /** Whether the retry stream is missing. In a cluster, it must have been missing for some time. */
  get isOff(): boolean {
    if (this.#deniedSinceMs === undefined) return false;
    const isClustered = Boolean(this.#jetStream.client.nats.info?.cluster);
    return !isClustered || performance.now() - this.#deniedSinceMs > CATCHING_UP_MS;
  }

  /** The record of an event that JetStream has just delivered for the `count`th time. */
  async get(
    consumer: ConsumerAddress,
    sequence: number,
    count: number,
  ): Promise<Retry | undefined> {
    const known = this.#remembered.get(this.#subjectOf(consumer, sequence))?.entries.get(sequence);
    // If every earlier delivery is counted, no other replica can have made an attempt since.
    // One that comes early is read all the same, since `retry` may have made it due.
    const isCurrent = known?.attempts === count - 1 && !known.isPerCall;
    if (isCurrent && known.failedAtMs + known.waitMs <= Date.now()) return known;
    return this.update(consumer, sequence, (stored) => stored);
  }

  /**
   * Changes an event's record by compare-and-set, and tries again after a conflict. Resolves to the
   * record as it is stored afterwards.
   */
  async update(
    consumer: ConsumerAddress,
    sequence: number,
    change: Change,
  ): Promise<Retry | undefined> {
    const subject = this.#subjectOf(consumer, sequence);
    const page = this.#pageAt(subject);
    page.pending.push({ sequence, change });
    page.users++;
    try {
      return (await page.store()).get(sequence);
    } finally {
      if (--page.users === 0) this.#pages.delete(subject);
    }
  }

  /** Removes what it can of these events' records. One that is left behind does no harm. */
  async remove(consumer: ConsumerAddress, sequences: readonly number[]): Promise<void> {
    await Promise.allSettled(sequences.map((each) => this.update(consumer, each, () => undefined)));
  }

  /**
   * All of a consumer's records, by stream sequence. Some may be for events that have finished, if
   * a dispatcher crashed before it could remove their records.
   */
  async all(consumer: ConsumerAddress): Promise<Entries> {
    const { retryStream } = this.#jetStream.layout;
    const listed = subjectsIn(this.#jetStream, retryStream, `${this.#rootOf(consumer)}.*`);
    const entries: Entries = new Map();
    await mapConcurrently(
      [...((await ignoreErrors(["streamNotFound"], listed)) ?? [])],
      async (subject) => {
        for (const [sequence, retry] of (await this.#read(subject)).entries)
          entries.set(sequence, retry);
      },
    );
    return entries;
  }

  /** Removes the pages of each consumer for which `isIdle` finds no unacknowledged event. */
  async sweep(isIdle: (consumer: ConsumerAddress) => Promise<boolean>): Promise<void> {
    const { manager, layout } = this.#jetStream;
    const asked = manager.streams.info(layout.retryStream, { subjects_filter: ">" });
    const { subjects = {}, last_seq = 0 } =
      (await ignoreErrors(["streamNotFound"], asked))?.state ?? {};
    const roots = new Set(
      Object.keys(subjects).map((each) => each.slice(0, each.lastIndexOf("."))),
    );
    for (const root of roots) {
      const [stream = "", name = ""] = root.split(".").slice(-2);
      if (!(await isIdle({ stream, name }))) continue;
      // Purge only up to the sequence read above. A later page is for a new failure, and must stay.
      const purge = { filter: `${root}.*`, seq: last_seq + 1 };
      await callApi(this.#jetStream, `STREAM.PURGE.${layout.retryStream}`, purge);
    }
  }

  /** Deletes the retry stream, and resolves to whether it existed. */
  async deleteStream(): Promise<boolean> {
    const { manager, layout } = this.#jetStream;
    return (
      (await ignoreErrors(["streamNotFound"], manager.streams.delete(layout.retryStream))) ?? false
    );
  }

  #rootOf({ stream, name }: ConsumerAddress): string {
    return `${this.#jetStream.layout.retryRoot}.${stream}.${name}`;
  }

  #subjectOf(consumer: ConsumerAddress, sequence: number): string {
    return `${this.#rootOf(consumer)}.${Math.floor(sequence / NEIGHBOURS) % PAGES}`;
  }

  #pageAt(subject: string): Page {
    const known = this.#pages.get(subject);
    if (known) return known;
    const pending: Pending[] = [];
    const page = {
      pending,
      store: coalesce(() => this.#store(subject, pending.splice(0))),
      users: 0,
    };
    this.#pages.set(subject, page);
    return page;
  }

  async #store(subject: string, changes: readonly Pending[]): Promise<Entries> {
    let guess = this.#remembered.get(subject);
    for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
      const version = guess ?? (await this.#read(subject));
      const entries = new Map(version.entries);
      // A write proves that its version was current. With nothing to write, only a read does.
      const isDone = applyChanges(entries, changes)
        ? await this.#write(subject, version, entries)
        : version !== guess;
      if (isDone) return entries;
      guess = undefined;
    }
    throw new UnavailableError("other replicas keep writing the same count of attempts");
  }

  /**
   * Resolves to false if the stream no longer holds the version that was changed. That version stays
   * remembered meanwhile, or each event that came back during the write would need a read. That is
   * safe, because {@link get} trusts no remembered record that may be out of date.
   */
  async #write(subject: string, changed: PageVersion, entries: Entries): Promise<boolean> {
    const result = await publish(this.#jetStream.client, subject, {
      headers: [["Nats-Expected-Last-Subject-Sequence", String(changed.sequence)]],
      body: bodyOf(entries),
    });
    this.#remembered.delete(subject);
    if (result.kind === "conflict") return false;
    if (result.kind !== "stored") throw new UnavailableError(causeOf(result));
    this.#remember(subject, { sequence: result.sequence, entries });
    return true;
  }

  async #read(subject: string): Promise<PageVersion> {
    const { retryStream } = this.#jetStream.layout;
    try {
      const page = await getMessage(this.#jetStream, retryStream, { last_by_subj: subject });
      this.#deniedSinceMs = undefined;
      return { sequence: page?.seq ?? 0, entries: entriesOf(page) };
    } catch (error) {
      if (isMissingStream(error)) this.#deniedSinceMs ??= performance.now();
      throw error;
    }
  }

  #remember(subject: string, version: PageVersion): void {
    if (version.entries.size > REMEMBERED_ENTRIES) return;
    this.#remembered.set(subject, version);
    const [oldest = ""] = this.#remembered.keys();
    if (this.#remembered.size > REMEMBERED_PAGES) this.#remembered.delete(oldest);
  }
}

/** Applies the changes to `entries`, and returns whether any of them made a difference. */
function applyChanges(entries: Entries, changes: readonly Pending[]): boolean {
  let hasChanged = false;
  for (const { sequence, change } of changes) {
    const before = entries.get(sequence);
    const after = change(before);
    if (after) entries.set(sequence, after);
    else entries.delete(sequence);
    hasChanged ||= after !== before;
  }
  return hasChanged;
}

function entriesOf(page: ApiMessage | undefined): Entries {
  const text = Buffer.from(page?.data ?? "", "base64").toString();
  const stored = text === "" ? [] : (JSON.parse(text) as StoredEntry[]);
  return new Map(
    stored.map(([sequence, attempts, failedAtMs, askedMs, waitMs, cause, rare]) => [
      sequence,
      { attempts, failedAtMs, askedMs, waitMs, cause: cause ?? undefined, ...rare },
    ]),
  );
}

function bodyOf(entries: Entries): Uint8Array {
  const stored = [...entries].map(([sequence, retry]) => {
    const { attempts, failedAtMs, askedMs, waitMs, cause, knownUpTo, isPerCall } = retry;
    const entry: StoredEntry = [sequence, attempts, failedAtMs, askedMs, waitMs, cause];
    if (knownUpTo !== undefined) entry.push({ knownUpTo, isPerCall });
    return entry;
  });
  return Buffer.from(JSON.stringify(stored));
}

import { DiscardPolicy } from "@nats-io/jetstream";
import { coalesce } from "@millrace/runtime";
import { type ApiMessage, callApi, getMessage } from "../nats/api.ts";
import type { ConsumerAddress } from "../streams/consumers.ts";
import { isMissingStream, UnavailableError, ignoreErrors } from "../nats/errors.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { Layout } from "../nats/layout.ts";
import { causeOf, publish } from "../nats/publish.ts";
import type { WantedConfig } from "../streams/reconfigure.ts";
import { subjectsIn } from "../streams/snapshot.ts";

/** What is stored about an event that waits for a retry. */
export interface Retry {
  /** The calls that have failed. JetStream's own count also rises when no call was made. */
  readonly attempts: number;
  readonly failedAtMs: number;
  /** What the last answer's `Retry-After` asked for. */
  readonly askedMs: number;
  /** From the failure to the redelivery that JetStream was asked for. */
  readonly waitMs: number;
}

/** Gives an event's next record, or undefined to remove it. It may be called more than once. */
export type Change = (stored: Retry | undefined) => Retry | undefined;

type Entries = Map<number, Retry>;
type StoredEntry = [
  sequence: number,
  attempts: number,
  failedAtMs: number,
  askedMs: number,
  waitMs: number,
];

interface Pending {
  readonly sequence: number;
  readonly change: Change;
}

/** The changes that wait for one page, and the run that will store them. */
interface Page {
  readonly pending: Pending[];
  readonly store: () => Promise<Entries>;
  users: number;
}

/** Events that fail together are neighbours, so they share a page, and its read and its write. */
const NEIGHBOURS = 64;
/** A subject costs the server memory, so a consumer has this many however many events wait. */
const PAGES = 256;
const MOST_CONFLICTS = 50;
/** A cluster's node can deny a stream while it catches up, but not for this long. */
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
 * A record for each event that waits for a retry. JetStream tells only how many of a consumer's
 * events are unacknowledged, and not which, so these also serve `find` and rescheduling.
 *
 * Nothing depends on a record for its safety: an event without one gets further attempts. Where
 * NATS has no room for the stream, the methods fail, and `isOff` says so.
 */
export class Retries {
  readonly #jetStream: JetStream;
  readonly #pages = new Map<string, Page>();

  #deniedSinceMs: number | undefined;

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  /** Whether the latest read found no stream, and that is no passing state of a cluster. */
  get isOff(): boolean {
    if (this.#deniedSinceMs === undefined) return false;
    const isClustered = Boolean(this.#jetStream.client.nats.info?.cluster);
    return !isClustered || performance.now() - this.#deniedSinceMs > CATCHING_UP_MS;
  }

  get(consumer: ConsumerAddress, sequence: number): Promise<Retry | undefined> {
    return this.update(consumer, sequence, (stored) => stored);
  }

  /** A compare-and-set, which is repeated until it holds. Resolves to the record as it then is. */
  async update(
    consumer: ConsumerAddress,
    sequence: number,
    change: Change,
  ): Promise<Retry | undefined> {
    const subject = `${this.#rootOf(consumer)}.${Math.floor(sequence / NEIGHBOURS) % PAGES}`;
    const page = this.#pageAt(subject);
    page.pending.push({ sequence, change });
    page.users++;
    try {
      return (await page.store()).get(sequence);
    } finally {
      if (--page.users === 0) this.#pages.delete(subject);
    }
  }

  /** By sequence. It may hold events that have finished since, if a dispatcher crashed just then. */
  async all(consumer: ConsumerAddress): Promise<Entries> {
    const { retryStream } = this.#jetStream.layout;
    const listed = subjectsIn(this.#jetStream, retryStream, `${this.#rootOf(consumer)}.*`);
    const entries: Entries = new Map();
    await mapConcurrently(
      [...((await ignoreErrors(["streamNotFound"], listed)) ?? [])],
      async (subject) => {
        for (const [sequence, retry] of entriesOf(await this.#read(subject)))
          entries.set(sequence, retry);
      },
    );
    return entries;
  }

  /** Removes the pages of each consumer that `isIdle` finds to have no event handed out. */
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
      // A page that was written since is for an event that has failed since, and stays.
      const purge = { filter: `${root}.*`, seq: last_seq + 1 };
      await callApi(this.#jetStream, `STREAM.PURGE.${layout.retryStream}`, purge);
    }
  }

  /** Resolves to whether it was there. */
  async deleteStream(): Promise<boolean> {
    const { manager, layout } = this.#jetStream;
    return (
      (await ignoreErrors(["streamNotFound"], manager.streams.delete(layout.retryStream))) ?? false
    );
  }

  #rootOf({ stream, name }: ConsumerAddress): string {
    return `${this.#jetStream.layout.retryRoot}.${stream}.${name}`;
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
    for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
      const stored = await this.#read(subject);
      const entries = entriesOf(stored);
      if (!applyChanges(entries, changes)) return entries;

      const headers = [["Nats-Expected-Last-Subject-Sequence", String(stored?.seq ?? 0)] as const];
      const result = await publish(this.#jetStream.client, subject, {
        headers,
        body: bodyOf(entries),
      });
      if (result.kind === "stored") return entries;
      if (result.kind !== "conflict") throw new UnavailableError(causeOf(result));
    }
    throw new UnavailableError("other replicas keep writing the same count of attempts");
  }

  async #read(subject: string): Promise<ApiMessage | undefined> {
    const { retryStream } = this.#jetStream.layout;
    try {
      const page = await getMessage(this.#jetStream, retryStream, { last_by_subj: subject });
      this.#deniedSinceMs = undefined;
      return page;
    } catch (error) {
      if (isMissingStream(error)) this.#deniedSinceMs ??= performance.now();
      throw error;
    }
  }
}

/** Says whether any changed something. */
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
    stored.map(([sequence, attempts, failedAtMs, askedMs, waitMs]) => [
      sequence,
      { attempts, failedAtMs, askedMs, waitMs },
    ]),
  );
}

function bodyOf(entries: Entries): Uint8Array {
  const stored = [...entries].map(
    ([sequence, { attempts, failedAtMs, askedMs, waitMs }]): StoredEntry => [
      sequence,
      attempts,
      failedAtMs,
      askedMs,
      waitMs,
    ],
  );
  return Buffer.from(JSON.stringify(stored));
}

import { EventEmitter } from "node:events";
import type { HeaderList } from "@millrace/events";
import { coalesce } from "@millrace/runtime";
import { DiscardPolicy } from "@nats-io/jetstream";
import type { Msg } from "@nats-io/transport-node";
import { type ApiMessage, getMessage } from "../nats/api-request.ts";
import { ConflictError, UnavailableError } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { Layout } from "../nats/layout.ts";
import { causeOf, publish } from "../nats/publish.ts";
import type { WantedConfig } from "../streams/reconfigure.ts";

export interface Entry {
  readonly key: string;
  readonly sequence: number;
  /** Undefined once the key has been deleted. */
  readonly value: object | undefined;
}

export interface Change {
  readonly key: string;
  readonly before: object | undefined;
  readonly after: object | undefined;
}

/** A long catch-up, as at the start of a large mesh, keeps this many reads under way. */
const SLICES = 64;
const SHORTEST_SLICE = 8;

/**
 * An ordinary key-value bucket, which also republishes each stored write on a core NATS subject.
 */
export function bucketConfig(layout: Layout, name: string): WantedConfig {
  const keys = `$KV.${layout.bucket(name)}.>`;
  return {
    name: `KV_${layout.bucket(name)}`,
    subjects: [keys],
    max_msgs_per_subject: 1,
    discard: DiscardPolicy.New,
    allow_rollup_hdrs: true,
    republish: { src: keys, dest: `${layout.changes(name)}.>` },
  };
}

/**
 * A key-value bucket of JSON objects, with a copy in memory.
 *
 * The copy is always the whole bucket as it stood at one sequence. It applies the writes that the
 * server republishes for as long as they come without a gap, and otherwise catches up from the
 * stream's leader. A key-value watch would not do, because it can stall silently and cannot tell
 * when it is up to date.
 */
export class Bucket extends EventEmitter<{ change: [changes: readonly Change[]] }> {
  readonly stream: string;
  readonly #jetStream: JetStream;
  readonly #keyPrefix: string;
  readonly #entries = new Map<string, Entry>();
  /** The sequence at which each value was stored, so that `write` can take the value alone. */
  readonly #sequences = new WeakMap<object, number>();
  #sequence = 0;

  /** Resolves once the copy holds every write that was stored before the call. */
  readonly sync = coalesce(() => this.#catchUp());

  constructor(jetStream: JetStream, name: string) {
    super();
    this.setMaxListeners(0);
    const { layout, client } = jetStream;
    this.stream = bucketConfig(layout, name).name;
    this.#jetStream = jetStream;
    this.#keyPrefix = `$KV.${layout.bucket(name)}.`;

    const changes = `${layout.changes(name)}.`;
    client.nats.subscribe(`${changes}>`, {
      callback: (error, change) => {
        if (!error) this.#follow(change.subject.slice(changes.length), change);
      },
    });
  }

  get sequence(): number {
    return this.#sequence;
  }

  entry(key: string): Entry | undefined {
    return this.#entries.get(key);
  }

  entries(): Iterable<Entry> {
    return this.#entries.values();
  }

  /**
   * Compare-and-set: stores `value` only if the key still holds `previous`, which must be the very
   * object that was read from this bucket. An undefined `value` deletes the key. When this
   * resolves, the copy in memory includes the write.
   */
  async write(key: string, value: object | undefined, previous: object | undefined): Promise<void> {
    const current = this.#entries.get(key);
    const markerSequence = current?.value === undefined ? current?.sequence : undefined;
    const expected = (previous ? this.#sequences.get(previous) : markerSequence) ?? 0;
    const condition = ["Nats-Expected-Last-Subject-Sequence", String(expected)] as const;
    const headers: HeaderList = value ? [condition] : [condition, ["KV-Operation", "DEL"]];
    const body = Buffer.from(value ? JSON.stringify(value) : "");

    const { client, bucketPrefix } = this.#jetStream;
    const result = await publish(client, bucketPrefix + this.#keyPrefix + key, { headers, body });
    if (result.kind === "conflict") {
      if (current) await this.#dropIfForgotten(current);
      throw new ConflictError(`${key} was changed by someone else`);
    }
    if (result.kind !== "stored") {
      throw new UnavailableError(`cannot store ${key}: ${causeOf(result)}`);
    }
    if (this.#sequence < result.sequence) await this.sync();
  }

  /** Purges the chosen entries that were written before `time`, and leaves no delete marker. */
  async forgetBefore(time: Date, chosen: (entry: Entry) => boolean): Promise<void> {
    const { streams } = this.#jetStream.manager;
    const oldestFirst = [...this.entries()].filter(chosen).sort((a, b) => a.sequence - b.sequence);
    for (const entry of oldestFirst) {
      // Keep the stream's last message. Without it, the stream would look as if it had rolled back.
      if (entry.sequence === this.#sequence) return;
      const stored = await streams.getMessage(this.stream, { seq: entry.sequence });
      if (stored && stored.time >= time) return;
      const filter = this.#keyPrefix + entry.key;
      await streams.purge(this.stream, { filter, seq: entry.sequence + 1 });
      if (this.#entries.get(entry.key) === entry) this.#entries.delete(entry.key);
    }
  }

  /**
   * Drops an entry from the copy if another replica has purged it, since no purge is republished.
   */
  async #dropIfForgotten(entry: Entry): Promise<void> {
    const { key, value } = entry;
    const stored = await getMessage(this.#jetStream, this.stream, {
      last_by_subj: this.#keyPrefix + key,
    });
    if (stored || this.#entries.get(key) !== entry) return;
    this.#entries.delete(key);
    if (value) this.emit("change", [{ key, before: value, after: undefined }]);
  }

  #follow(key: string, change: Msg): void {
    const sequence = Number(change.headers?.last("Nats-Sequence"));
    if (sequence === this.#sequence + 1) {
      this.#apply([{ key, sequence, value: parseValue(change.string()) }]);
    } else if (sequence > this.#sequence) {
      // A write was missed. If this sync fails, the next one closes the gap.
      this.sync().catch(() => undefined);
    }
  }

  async #catchUp(): Promise<void> {
    const known = this.#sequence;
    const last = await this.#readLast();
    if (last === undefined) return;
    if (last.seq < known) return this.#reload(last.seq);
    if (last.seq <= this.#sequence) return;
    if (last.seq === this.#sequence + 1) return this.#apply([this.#entryOf(last)]);

    const entries = await this.#readBetween(this.#sequence, last.seq);
    // Republished writes have often closed the gap meanwhile.
    if (this.#sequence < last.seq) this.#apply([...entries, ...(await this.#readSlice(last.seq))]);
  }

  /** Asks the stream's leader. Every call to a subscriber waits for this, so it is sent at once. */
  #readLast(): Promise<ApiMessage | undefined> {
    const asked = getMessage(this.#jetStream, this.stream, { last_by_subj: ">" });
    this.#jetStream.client.flush();
    return asked;
  }

  /**
   * Reads a range of sequences in slices, side by side. A key that is written meanwhile leaves the
   * range, so the result is whole only together with a later read of all that follows the range.
   */
  async #readBetween(after: number, upTo: number): Promise<Entry[]> {
    const length = Math.max(Math.ceil((upTo - after) / SLICES), SHORTEST_SLICE);
    const slices: Promise<Entry[]>[] = [];
    for (let start = after; start < upTo; start += length) {
      slices.push(this.#readSlice(start, Math.min(start + length, upTo)));
    }
    return (await Promise.all(slices)).flat();
  }

  async #readSlice(after: number, upTo = Number.POSITIVE_INFINITY): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (let seq = after + 1; seq <= upTo; ) {
      const query = { seq, next_by_subj: `${this.#keyPrefix}>` };
      const stored = await getMessage(this.#jetStream, this.stream, query);
      if (stored === undefined || stored.seq > upTo) break;
      entries.push(this.#entryOf(stored));
      seq = stored.seq + 1;
    }
    return entries;
  }

  /**
   * Reads the whole bucket again, after a restore or a power failure has rolled the stream back.
   */
  async #reload(lastSequence: number): Promise<void> {
    const entries = [
      ...(await this.#readBetween(0, lastSequence)),
      ...(await this.#readSlice(lastSequence)),
    ];
    const removals = [...this.entries()].map(({ key, value }) => ({
      key,
      before: value,
      after: undefined,
    }));
    this.#entries.clear();
    this.#sequence = 0;
    this.#apply(entries, removals);
  }

  /** Applies all entries before it emits `change`, so that no listener sees half of a catch-up. */
  #apply(entries: readonly Entry[], changes: Change[] = []): void {
    for (const entry of entries) {
      const { key, sequence, value } = entry;
      if (sequence <= this.#sequence) continue;
      changes.push({ key, before: this.#entries.get(key)?.value, after: value });
      this.#sequence = sequence;
      this.#entries.set(key, entry);
      if (value) this.#sequences.set(value, sequence);
    }
    if (changes.length > 0) this.emit("change", changes);
  }

  #entryOf({ subject, seq, data = "" }: ApiMessage): Entry {
    const value = parseValue(Buffer.from(data, "base64").toString());
    return { key: subject.slice(this.#keyPrefix.length), sequence: seq, value };
  }
}

/** Undefined for a delete marker, which is empty, and for any value that is not a JSON object. */
function parseValue(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

import type { ApiError, EventQuery } from "@millrace/api";
import { KIB, MIB } from "@millrace/model";
import type { Store } from "@millrace/store";
import type { LineWriter } from "../../http/lines.ts";
import { TailClient, type TailLine } from "./client.ts";
import { type Sources, sourcesOf } from "./sources.ts";
import { Tail } from "./tail.ts";

/** What slow clients may keep in our memory, beside the last batch that each was sent. */
const UNSENT_BYTES_EACH = 4 * MIB;
const UNSENT_BYTES_IN_ALL = 32 * MIB;
/** More than a socket's high-water mark, below which no "drain" would end a gap. */
const UNSENT_BYTES_LEAST = 128 * KIB;

/** A gateway's tails. Clients that ask the same share one, so each event is tested once for them. */
export class Tails {
  readonly #store: Store;
  readonly #sources: Sources;
  readonly #byQuery = new Map<string, Tail>();
  readonly #clients = new Set<TailClient>();

  constructor(store: Store) {
    this.#store = store;
    this.#sources = sourcesOf(store);
  }

  /** Resolves once the client is listening. */
  async serve(query: EventQuery, writer: LineWriter<TailLine>): Promise<void> {
    const { resources, jetStream } = this.#store;
    const client = new TailClient(writer, () => this.#mostUnsentBytes());
    this.#clients.add(client);
    writer.onClose(() => this.#clients.delete(client));
    await resources.sync();

    const tail = this.#tailFor(query);
    tail.add(client);
    writer.onClose(() => tail.remove(client));
    await jetStream.client.nats.flush();
    tail.greet(client);
  }

  noteReconnect(): void {
    for (const tail of this.#byQuery.values()) tail.noteReconnect();
  }

  end(failure: ApiError): void {
    for (const tail of this.#byQuery.values()) tail.end(failure);
    // Some may still be waiting to join a tail.
    for (const client of this.#clients) client.end(failure);
  }

  #tailFor(query: EventQuery): Tail {
    const key = JSON.stringify(query);
    const tail =
      this.#byQuery.get(key) ??
      new Tail(this.#store, this.#sources, query, () => this.#byQuery.delete(key));
    this.#byQuery.set(key, tail);
    return tail;
  }

  #mostUnsentBytes(): number {
    const share = UNSENT_BYTES_IN_ALL / this.#clients.size;
    return Math.max(UNSENT_BYTES_LEAST, Math.min(UNSENT_BYTES_EACH, share));
  }
}

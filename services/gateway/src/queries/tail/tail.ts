import { ApiError, type EventQuery, type Place } from "@millrace/api";
import { type Where, where } from "@millrace/events";
import {
  displayName,
  hasRouter,
  isChannel,
  nameOf,
  type Resource,
  sameName,
} from "@millrace/model";
import { type Republished, runOfLetter, type Store, type StoredLetter } from "@millrace/store";
import { placeOfLetter, stubOf } from "../../dead-letters/present.ts";
import { mustGet } from "../../resources/read/lookup.ts";
import { byChannel, isFor, type Reader, readersOf } from "../../resources/read/readers.ts";
import { Batch, type Seen } from "./batch.ts";
import type { TailClient } from "./client.ts";
import type { SharedEvent, Sources } from "./sources.ts";

/**
 * The live view of one query, for all the clients that ask it. It follows the resource through
 * edits, until the resource or the last client goes.
 */
export class Tail {
  readonly #store: Store;
  readonly #sources: Sources;
  readonly #query: EventQuery;
  readonly #tests: Where;
  readonly #clients = new Set<TailClient>();
  readonly #batch = new Batch(this.#clients);
  readonly #stop: () => void;
  /** By Channel uid. */
  #readers = new Map<string, Reader[]>();
  /** By Channel uid, the function that unsubscribes from its republished messages. */
  readonly #followed = new Map<string, () => void>();

  /** Throws if there is no such resource or step. */
  constructor(store: Store, sources: Sources, query: EventQuery, onStop: () => void) {
    this.#store = store;
    this.#sources = sources;
    this.#query = query;
    this.#tests = where(query.where);
    this.#follow();

    const stopLetters = sources.followLetters(query.namespace, (letter, event) =>
      this.#onLetter(letter, event),
    );
    const onEdit = (edited: Resource): void => this.#onEdit(edited);
    store.resources.on("spec", onEdit);
    this.#stop = (): void => {
      store.resources.off("spec", onEdit);
      stopLetters();
      for (const stop of this.#followed.values()) stop();
      onStop();
    };
  }

  add(client: TailClient): void {
    this.#clients.add(client);
  }

  /** Starts sending to a client. Earlier events are flushed first, so that it does not get them. */
  greet(client: TailClient): void {
    this.#batch.flush();
    client.startListening([...this.#readers.values()].flat().length);
  }

  remove(client: TailClient): void {
    if (this.#clients.delete(client) && this.#clients.size === 0) this.#stop();
  }

  noteReconnect(): void {
    this.#batch.flush();
    for (const client of this.#clients) client.tell({ kind: "reconnected" });
  }

  end(failure: ApiError): void {
    this.#batch.flush();
    for (const client of this.#clients) {
      client.end(failure);
      this.remove(client);
    }
  }

  #follow(): void {
    const resource = mustGet(this.#store.resources, this.#query);
    this.#readers = byChannel(readersOf(this.#store, resource, this.#query.step));
    for (const [uid, stop] of this.#followed) {
      if (this.#readers.has(uid)) continue;
      stop();
      this.#followed.delete(uid);
    }
    for (const uid of this.#readers.keys()) {
      if (this.#followed.has(uid)) continue;
      this.#followed.set(
        uid,
        this.#sources.followEvents(uid, (republished, event) =>
          this.#onEvent(uid, republished, event),
        ),
      );
    }
  }

  #onEdit({ metadata }: Resource): void {
    if (metadata.namespace !== this.#query.namespace) return;
    try {
      this.#follow();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const isDeleted = this.#store.resources.get(this.#query) === undefined;
      this.end(isDeleted ? new ApiError(404, `${displayName(this.#query)} was deleted`) : error);
    }
  }

  #onEvent(channelUid: string, republished: Republished, shared: SharedEvent): void {
    const readers = this.#readers.get(channelUid)?.filter((each) => isFor(each, republished)) ?? [];
    if (readers.length === 0 || !this.#matches(shared)) return;

    const { sequence, message } = republished;
    const run = this.#store.runs.of(channelUid, { sequence, headers: message.headers });
    const replayedTo = readers.find(({ replays }) => replays === republished.subject);
    if (replayedTo) return this.#show(shared, { state: "replayed", ...replayedTo.place, run });
    for (const place of this.#placesOf(readers)) {
      this.#show(shared, { state: "accepted", ...place, run });
    }
  }

  /** A Channel or Broker accepts an event once, however many read it. */
  #placesOf(readers: readonly Reader[]): (Place | undefined)[] {
    if (hasRouter(this.#query)) return readers[0] && hasRouter(readers[0].place) ? [undefined] : [];
    if (isChannel(this.#query)) return [undefined];
    const isNamed = ({ resource }: Reader): boolean => sameName(nameOf(resource), this.#query);
    return readers.filter((each) => !each.isRelay || isNamed(each)).map(({ place }) => place);
  }

  #onLetter(letter: StoredLetter, shared: SharedEvent): void {
    const isOwner = ({ resource }: Reader): boolean =>
      sameName(nameOf(resource), letter.subscription);
    if (![...this.#readers.values()].some((readers) => readers.some(isOwner))) return;
    if (!this.#matches(shared)) return;
    const run = runOfLetter(letter.message.headers);
    this.#show(shared, {
      state: "dead",
      ...placeOfLetter(letter),
      run,
      deadLetter: stubOf(letter),
    });
  }

  /** A malformed message is not shown here. It appears later, as a dead letter. */
  #matches({ event }: SharedEvent): boolean {
    return event !== undefined && this.#tests.matches(event);
  }

  #show(event: SharedEvent, facts: Seen["facts"]): void {
    this.#batch.add({ event, timeMs: Date.now(), facts });
  }
}

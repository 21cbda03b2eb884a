import {
  ApiError,
  type EventQuery,
  type Line,
  type Place,
  type Sighting,
  type TailNews,
} from "@millrace/api";
import {
  type CloudEvent,
  decodeNats,
  fromNats,
  NO_LIMITS,
  toJson,
  type Where,
  where,
} from "@millrace/events";
import { displayName, type Resource, sameName, nameOf } from "@millrace/model";
import { type Echo, eventOfLetter, type ShelvedLetter, type Store } from "@millrace/store";
import type { LineWriter } from "../http/lines.ts";
import { placeOfLetter, stubOf } from "../letters/present.ts";
import { mustGet } from "../resources/lookup.ts";
import { byChannel, isFor, type Reader, readersOf } from "./readers.ts";

export type TailLine = Line<TailNews, never>;

/** What one slow client may cost, beside a last event of any size. */
const MOST_UNSENT_BYTES = 4 * 1024 * 1024;
const KEEP_ALIVE_MS = 15_000;

/** One client's live view. It follows the resource through edits, until either of them goes. */
export class Tail {
  readonly #store: Store;
  readonly #query: EventQuery;
  readonly #tests: Where;
  readonly #writer: LineWriter<TailLine>;
  /** By Channel uid. */
  #readers = new Map<string, Reader[]>();
  /** By Channel uid, what stops its echoes. */
  readonly #followed = new Map<string, () => void>();
  #missed = 0;

  constructor(store: Store, query: EventQuery, writer: LineWriter<TailLine>) {
    this.#store = store;
    this.#query = query;
    this.#tests = where(query.where);
    this.#writer = writer;
  }

  async start(): Promise<void> {
    const { resources, shelves, jetStream } = this.#store;
    const writer = this.#writer;
    await resources.sync();
    this.#follow();

    const stopLetters = shelves.follow(this.#query.namespace, (letter) => this.#onLetter(letter));
    const keepAlive = setInterval(() => writer.keepAlive(), KEEP_ALIVE_MS);
    const onEdit = (edited: Resource): void => this.#onEdit(edited);
    resources.on("spec", onEdit);
    writer.onDrain(() => this.#confess());
    writer.onClose(() => {
      clearInterval(keepAlive);
      resources.off("spec", onEdit);
      stopLetters();
      for (const stop of this.#followed.values()) stop();
    });

    await jetStream.link.nats.flush();
    this.#tell({ kind: "listening", readers: [...this.#readers.values()].flat().length });
  }

  noteReconnect(): void {
    this.#tell({ kind: "reconnected" });
  }

  end(failure: ApiError): void {
    this.#confess();
    this.#writer.push({ failure: failure.toStatus() });
    this.#writer.end();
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
        this.#store.channels.follow(uid, (echo) => this.#onEvent(uid, echo)),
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

  #onEvent(channelUid: string, echo: Echo): void {
    const readers = this.#readers.get(channelUid)?.filter((each) => isFor(each, echo)) ?? [];
    if (readers.length === 0) return;
    const decoding = decodeNats(echo.message, this.#store.sizes);
    if (decoding.kind !== "decoded" || this.#tests.rulesOut(decoding.message)) return;
    // What is no event shows as a dead letter, once a dispatcher has come to it.
    const reading = fromNats(decoding.message, NO_LIMITS);
    if (reading.kind !== "event" || !this.#tests.matches(reading.event)) return;

    const replayedTo = readers.find(({ replays }) => replays === echo.subject);
    if (replayedTo) return this.#show(reading.event, { state: "replayed", ...replayedTo.place });
    for (const place of this.#placesOf(readers)) {
      this.#show(reading.event, { state: "accepted", ...place });
    }
  }

  /** A Channel or Broker accepts an event once, however many read it. */
  #placesOf(readers: readonly Reader[]): (Place | undefined)[] {
    if (this.#query.kind === "Channel") return [undefined];
    if (this.#query.kind === "Broker")
      return readers[0]?.place.kind === "Broker" ? [undefined] : [];
    const isNamed = ({ resource }: Reader): boolean => sameName(nameOf(resource), this.#query);
    return readers.filter((each) => !each.isRelay || isNamed(each)).map(({ place }) => place);
  }

  #onLetter(letter: ShelvedLetter): void {
    const isOwner = ({ resource }: Reader): boolean =>
      sameName(nameOf(resource), letter.subscription);
    if (![...this.#readers.values()].some((readers) => readers.some(isOwner))) return;
    const event = eventOfLetter(letter.message);
    if (!this.#tests.matches(event)) return;
    this.#show(event, { state: "dead", ...placeOfLetter(letter), deadLetter: stubOf(letter) });
  }

  #show(event: CloudEvent, facts: Omit<Sighting, "time" | "eventJson">): void {
    // Once behind, it stays silent until the client has caught up, so that there is one gap.
    if (this.#missed > 0 || this.#writer.unsentBytes > MOST_UNSENT_BYTES) {
      this.#missed++;
      return;
    }
    const sighting = { time: new Date().toISOString(), ...facts, eventJson: toJson(event) };
    this.#tell({ kind: "sighting", sighting });
  }

  #confess(): void {
    if (this.#missed > 0) this.#tell({ kind: "missed", count: this.#missed });
    this.#missed = 0;
  }

  #tell(item: TailNews): void {
    this.#writer.push({ item });
  }
}

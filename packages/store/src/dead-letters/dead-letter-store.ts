import { setTimeout as sleep } from "node:timers/promises";
import type { Message } from "@millrace/events";
import type { ResourceName, Settings } from "@millrace/model";
import { DiscardPolicy, type StoredMsg } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { Delivered } from "../nats/delivered.ts";
import { UnavailableError } from "../nats/errors.ts";
import { headerCount, readHeaders } from "../nats/headers.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { Layout, LetterStream } from "../nats/layout.ts";
import { causeOf, publish, type Published, publishWithId } from "../nats/publish.ts";
import { findDuplicate, publishAlone } from "../publish/duplicates.ts";
import { deleteMessage, readMessage, type StoredMessage } from "../streams/messages.ts";
import type { WantedConfig } from "../streams/reconfigure.ts";
import { followRepublished, republishConfig } from "../streams/republish.ts";
import { scan } from "../streams/scan.ts";
import { OverwriteBudget } from "./overwrite-budget.ts";

export const LETTER_STREAMS: readonly LetterStream[] = ["dead", "taken"];

const TAKEN_MAX_AGE_MS = 7 * 24 * 3_600_000;
/** A letter's id is its sequence in the `dead` stream. This header keeps it in `taken`. */
const ID = "Millrace-Id";
/**
 * Stored with a letter's id as `Nats-Msg-Id`, so that JetStream drops a later copy of the letter.
 */
const PLACEHOLDER: Message = { headers: [], body: Buffer.of() };
const PLACEHOLDER_TIMEOUT_MS = 2_000;
const PLACEHOLDER_RETRY_MS = 50;

export interface StoredLetter {
  readonly id: number;
  readonly letterStream: LetterStream;
  readonly sequence: number;
  /** The Subscription whose delivery failed. */
  readonly subscription: ResourceName;
  readonly message: Message;
}

export interface LetterCount {
  readonly subscription: ResourceName;
  readonly letterStream: LetterStream;
  readonly count: number;
}

export interface LetterRange {
  readonly letterStream: LetterStream;
  /** If unset, the range covers the letters of all Subscriptions. */
  readonly subscriptions?: readonly ResourceName[];
  readonly from: number;
  readonly to: number;
  readonly headersOnly: boolean;
}

export function letterStreamConfig(
  layout: Layout,
  letterStream: LetterStream,
  settings: Settings,
): WantedConfig {
  const common = {
    name: layout.letterStreamName(letterStream),
    subjects: [layout.barrier(letterStream), `${layout.letterSubjectRoot(letterStream)}.*.*.*`],
    max_msgs: settings.maxDeadLetters,
  };
  // A full `dead` stream refuses new letters. A full `taken` stream may drop its oldest ones,
  // because a sink already has those.
  return letterStream === "dead"
    ? { ...common, discard: DiscardPolicy.New, republish: republishConfig(layout, letterStream) }
    : { ...common, discard: DiscardPolicy.Old, max_age: nanos(TAKEN_MAX_AGE_MS) };
}

/**
 * Stores dead letters in two streams. A letter is first written to `dead`. Once a sink has taken
 * it, {@link markTaken} moves it to `taken`: it stores a copy there, with the letter's id as
 * `Nats-Msg-Id`, and then deletes the original.
 *
 * JetStream has no write that spans two streams, so that move can race with a replay or purge that
 * removes the letter. To leave no copy behind, a removal takes three steps:
 *
 * - {@link remove} deletes the letter from `dead`, so that no new move begins.
 * - {@link refuseCopies} uses up the letter's id in `taken`, so that a move under way stores
 *   nothing.
 * - {@link removeCopies} deletes any copy that was stored before that.
 */
export class DeadLetterStore {
  readonly #jetStream: JetStream;
  readonly #overwrites = new OverwriteBudget();

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  /**
   * Stores a letter. Its subject is the advisory subject, so the same publish also announces it.
   */
  add(subscription: ResourceName, letter: Message, deduplicationId: string): Promise<Published> {
    const { client, layout } = this.#jetStream;
    return publishAlone(client, layout.letters("dead", subscription), letter, deduplicationId);
  }

  /** Finds a letter that {@link add} stored lately under this id. Not for a replicated stream. */
  async findAdded(
    subscription: ResourceName,
    deduplicationId: string,
  ): Promise<Published | undefined> {
    const { client, layout } = this.#jetStream;
    const found = await findDuplicate(
      client,
      layout.letters("dead", subscription),
      deduplicationId,
    );
    return found?.sequence
      ? { kind: "stored", sequence: found.sequence, isRepeat: true }
      : undefined;
  }

  /**
   * Moves a letter from `dead` to `taken`. It copies before it deletes, so a crash leaves the
   * letter in both streams rather than in neither.
   */
  async markTaken(
    letter: Pick<Delivered, "subject" | "sequence" | "headers" | "body">,
  ): Promise<void> {
    const { client, layout } = this.#jetStream;
    // The letter may have been replayed or purged during the call to the sink. A copy would then
    // bring it back.
    if (!(await this.#holds("dead", letter.sequence))) return;

    const id = String(letter.sequence);
    const own = (letter.headers ?? []).filter(([name]) => !/^nats-/i.test(name));
    const subject = layout.letters("taken", layout.ownerOfLetters(letter.subject));
    const copy: Message = { headers: [[ID, id], ...own], body: letter.body };
    let result = await publishWithId(client, subject, copy, id);
    if (result.kind === "duplicate" && result.sequence === 0) {
      // A clustered nats-server 2.10 gives this answer in two cases: it refused an earlier copy, or
      // it is still storing a removal's placeholder. Only in the first case is the letter still in
      // `dead`, and only then may the copy be stored under another id.
      if (!(await this.#holds("dead", letter.sequence))) return;
      result = await publishAlone(client, subject, copy, id);
    }
    if (result.kind !== "stored" && result.kind !== "duplicate") {
      throw new UnavailableError(causeOf(result));
    }
    await this.remove({ letterStream: "dead", sequence: letter.sequence });
  }

  /** Deletes a letter from one stream. If it was sent to a sink, `taken` may also hold a copy. */
  remove(
    { letterStream, sequence }: Pick<StoredLetter, "letterStream" | "sequence">,
    overwrite?: boolean,
  ): Promise<void> {
    const stream = this.#jetStream.layout.letterStreamName(letterStream);
    const remove = (chosen: boolean): Promise<void> =>
      deleteMessage(this.#jetStream, stream, sequence, { overwrite: chosen });
    return overwrite === undefined ? this.#overwrites.during(remove) : remove(overwrite);
  }

  /** A letter in the `dead` stream. Undefined if it is gone from there. */
  get(id: number): Promise<StoredMessage | undefined> {
    return readMessage(this.#jetStream, this.#jetStream.layout.letterStreamName("dead"), id);
  }

  /**
   * Once this resolves, `taken` stores no further copy of these letters for the length of its
   * duplicate window. The letters must already be gone from `dead`. Otherwise a move would have its
   * copy dropped and still delete the original, which would lose the letter.
   */
  async refuseCopies(ids: readonly number[], overwrite?: true): Promise<void> {
    if (ids.length === 0) return;
    const { manager, layout } = this.#jetStream;
    const { config, state } = await manager.streams.info(layout.letterStreamName("taken"));
    // A full `taken` stream drops its oldest letter for each placeholder. So store only as many at
    // a time as there is room for, or else one at a time, which costs at most one letter.
    const room = config.max_msgs > 0 ? Math.max(config.max_msgs - state.messages, 1) : ids.length;
    for (let from = 0; from < ids.length; from += room) {
      await Promise.all(ids.slice(from, from + room).map((id) => this.#refuseCopy(id, overwrite)));
    }
  }

  /** Deletes every copy of these letters that `taken` holds at the time of the call. */
  async removeCopies(
    subscription: ResourceName,
    ids: ReadonlySet<number>,
    overwrite?: true,
  ): Promise<void> {
    const letterStream = "taken";
    const { from, to } = await this.extentOf(letterStream);
    const range = {
      letterStream,
      subscriptions: [subscription],
      from,
      to,
      headersOnly: true,
    } as const;
    let next = from;
    for await (const page of this.read(range)) {
      await Promise.all(
        page.filter(({ id }) => ids.has(id)).map((copy) => this.remove(copy, overwrite)),
      );
      next = (page.at(-1)?.sequence ?? to) + 1;
    }

    // In a cluster, the scan may have read from a node that lags. Ask the stream's leader for the
    // rest.
    while (next <= to) {
      const stored = await this.#nextTaken(subscription, next);
      if (stored === null) return;
      const id = headerCount(readHeaders(() => stored.header) ?? [], ID);
      if (ids.has(id)) await this.remove({ letterStream, sequence: stored.seq }, overwrite);
      next = stored.seq + 1;
    }
  }

  async counts(): Promise<LetterCount[]> {
    const { manager, layout } = this.#jetStream;
    const ofLetterStream = async (letterStream: LetterStream): Promise<LetterCount[]> => {
      const { state } = await manager.streams.info(layout.letterStreamName(letterStream), {
        subjects_filter: `${layout.letterSubjectRoot(letterStream)}.>`,
      });
      return Object.entries(state.subjects ?? {}).map(([subject, count]) => ({
        subscription: layout.ownerOfLetters(subject),
        letterStream,
        count,
      }));
    };
    return (await Promise.all(LETTER_STREAMS.map(ofLetterStream))).flat();
  }

  async extentOf(
    letterStream: LetterStream,
  ): Promise<{ readonly from: number; readonly to: number }> {
    const { manager, layout } = this.#jetStream;
    const { state } = await manager.streams.info(layout.letterStreamName(letterStream));
    return { from: Math.max(state.first_seq, 1), to: state.last_seq };
  }

  async *read({
    letterStream,
    subscriptions,
    ...range
  }: LetterRange): AsyncGenerator<StoredLetter[]> {
    const { layout } = this.#jetStream;
    const subjects = subscriptions?.map((name) => layout.letters(letterStream, name)) ?? [
      `${layout.letterSubjectRoot(letterStream)}.*.*.*`,
    ];
    const stream = layout.letterStreamName(letterStream);
    const owners = new Map<string, ResourceName>();
    const ownerOf = (subject: string): ResourceName => {
      const owner = owners.get(subject) ?? layout.ownerOfLetters(subject);
      owners.set(subject, owner);
      return owner;
    };
    for await (const page of scan(this.#jetStream, { stream, subjects, ...range })) {
      yield page.map(({ subject, sequence, headers = [], body }) => ({
        id: letterStream === "dead" ? sequence : headerCount(headers, ID),
        letterStream,
        sequence,
        subscription: ownerOf(subject),
        message: { headers, body },
      }));
    }
  }

  /**
   * Calls `onLetter` for each new letter of a namespace. Returns a function that stops following.
   */
  follow(namespace: string, onLetter: (letter: StoredLetter) => void): () => void {
    const { layout } = this.#jetStream;
    const subjects = `${layout.letterSubjectRoot("dead")}.${namespace}.*.*`;
    return followRepublished(
      this.#jetStream,
      "dead",
      subjects,
      ({ subject, sequence, message }) => {
        const subscription = layout.ownerOfLetters(subject);
        onLetter({ id: sequence, letterStream: "dead", sequence, subscription, message });
      },
    );
  }

  async #refuseCopy(id: number, overwrite: true | undefined): Promise<void> {
    const { client, layout } = this.#jetStream;
    const subject = layout.barrier("taken");
    const deadline = performance.now() + PLACEHOLDER_TIMEOUT_MS;
    for (;;) {
      let result = await publishWithId(client, subject, PLACEHOLDER, String(id));
      // A clustered nats-server 2.10 may still be storing the copy. A further message is stored
      // after the copy, so its answer means that the copy can be found and deleted.
      if (result.kind === "duplicate" && result.sequence === 0) {
        result = await publish(client, subject, PLACEHOLDER);
      }
      // Delete the placeholder, or for a duplicate the copy or placeholder that came first.
      // JetStream remembers the id after the message is gone.
      if (result.kind === "stored" || result.kind === "duplicate") {
        const stored = { letterStream: "taken", sequence: result.sequence } as const;
        return this.remove(stored, result.kind === "stored" ? false : overwrite);
      }
      // If the placeholder does not fit, no copy does. A purge must still work when storage is
      // full.
      if (result.kind === "full") return;
      // A cluster of newer servers refuses the id for as long as it is storing the copy.
      if (performance.now() > deadline) throw new UnavailableError(causeOf(result));
      await sleep(PLACEHOLDER_RETRY_MS);
    }
  }

  #nextTaken(subscription: ResourceName, seq: number): Promise<StoredMsg | null> {
    const { manager, layout } = this.#jetStream;
    const query = { seq, next_by_subj: layout.letters("taken", subscription) };
    return manager.streams.getMessage(layout.letterStreamName("taken"), query);
  }

  async #holds(letterStream: LetterStream, seq: number): Promise<boolean> {
    const { manager, layout } = this.#jetStream;
    return (
      (await manager.streams.getMessage(layout.letterStreamName(letterStream), { seq })) !== null
    );
  }
}

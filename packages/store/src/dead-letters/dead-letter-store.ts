import { setTimeout as sleep } from "node:timers/promises";
import type { Message } from "@millrace/events";
import type { ResourceName, Settings } from "@millrace/model";
import { DiscardPolicy, type StoredMsg } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { Delivered } from "../nats/delivered.ts";
import { publishAlone } from "../publish/duplicates.ts";
import { republishConfig, followRepublished } from "../streams/republish.ts";
import { UnavailableError, ignoreErrors } from "../nats/errors.ts";
import { headerCount, readHeaders } from "../nats/headers.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { Layout, LetterStream } from "../nats/layout.ts";
import { causeOf, type Published, publish, publishWithId } from "../nats/publish.ts";
import type { WantedConfig } from "../streams/reconfigure.ts";
import { scan } from "../streams/scan.ts";

export const LETTER_STREAMS: readonly LetterStream[] = ["dead", "taken"];

const TAKEN_MAX_AGE_MS = 7 * 24 * 3_600_000;
/** A letter's id is its sequence on the first shelf. This header keeps it on the second. */
const ID = "Millrace-Id";
/** Stored under a letter's id, so that JetStream drops the letter's copy as a duplicate. */
const PLACEHOLDER: Message = { headers: [], body: Buffer.of() };
const PLACEHOLDER_TIMEOUT_MS = 2_000;
const PLACEHOLDER_RETRY_MS = 50;

export interface StoredLetter {
  readonly id: number;
  readonly letterStream: LetterStream;
  readonly sequence: number;
  /** What failed it. */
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
  /** Unset, the letters of all Subscriptions. */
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
  // A sink has the letters that it took, so these alone may make way for newer ones.
  return letterStream === "dead"
    ? { ...common, discard: DiscardPolicy.New, republish: republishConfig(layout, letterStream) }
    : { ...common, discard: DiscardPolicy.Old, max_age: nanos(TAKEN_MAX_AGE_MS) };
}

/**
 * The two streams that keep dead letters.
 *
 * No write spans both, so a letter's move can cross its removal. The move copies under the letter's
 * id as `Nats-Msg-Id`. The removal goes in three steps, and each copy falls to one of the last two:
 * `remove`, so that no move begins; `refuseCopies`, so that none under way lands; `removeCopies`.
 */
export class DeadLetterStore {
  readonly #jetStream: JetStream;

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  /** Storing a letter and announcing it on its advisory subject are one publish. */
  add(subscription: ResourceName, letter: Message, deduplicationId: string): Promise<Published> {
    const { client, layout } = this.#jetStream;
    return publishAlone(client, layout.letters("dead", subscription), letter, deduplicationId);
  }

  /** Copies before it removes, so a crash leaves the letter twice rather than not at all. */
  async markTaken(
    letter: Pick<Delivered, "subject" | "sequence" | "headers" | "body">,
  ): Promise<void> {
    const { client, layout } = this.#jetStream;
    // It may have been replayed or purged during the call, and a copy would bring it back.
    if (!(await this.#holds("dead", letter.sequence))) return;

    const id = String(letter.sequence);
    const own = (letter.headers ?? []).filter(([name]) => !/^nats-/i.test(name));
    const subject = layout.letters("taken", layout.ownerOfLetters(letter.subject));
    const copy: Message = { headers: [[ID, id], ...own], body: letter.body };
    let result = await publishWithId(client, subject, copy, id);
    if (result.kind === "duplicate" && result.sequence === 0) {
      // A clustered 2.10 says this of a copy that it refused, and of a placeholder that it is
      // still storing. Only the first may be got round with another id.
      if (!(await this.#holds("dead", letter.sequence))) return;
      result = await publishAlone(client, subject, copy, id);
    }
    if (result.kind !== "stored" && result.kind !== "duplicate") {
      throw new UnavailableError(causeOf(result));
    }
    await this.remove({ letterStream: "dead", sequence: letter.sequence });
  }

  /** From this one place. A letter that a sink was offered may have a copy elsewhere. */
  async remove({
    letterStream,
    sequence,
  }: Pick<StoredLetter, "letterStream" | "sequence">): Promise<void> {
    const { manager, layout } = this.#jetStream;
    const stream = layout.letterStreamName(letterStream);
    // Erasing would overwrite the bytes on disk, at ten times the cost.
    const removal = manager.streams.deleteMessage(stream, sequence, false);
    if (await ignoreErrors(["sequenceNotFound", "messageNotFound", "messageDeleteFailed"], removal))
      return;
    // The same errors stand for a letter that is already gone, and for a removal that failed.
    if (await this.#holds(letterStream, sequence)) {
      throw new UnavailableError("JetStream could not remove a dead letter");
    }
  }

  /**
   * Once this resolves, no further copy of these letters is stored, for the second shelf's
   * duplicate window. They must have left the first shelf, or their move would lose them.
   */
  async refuseCopies(ids: readonly number[]): Promise<void> {
    if (ids.length === 0) return;
    const { manager, layout } = this.#jetStream;
    const { config, state } = await manager.streams.info(layout.letterStreamName("taken"));
    // A full shelf drops its oldest letter for a placeholder too, so they take turns in its place.
    const room = config.max_msgs > 0 ? Math.max(config.max_msgs - state.messages, 1) : ids.length;
    for (let from = 0; from < ids.length; from += room) {
      await Promise.all(ids.slice(from, from + room).map((id) => this.#refuseCopy(id)));
    }
  }

  /** Removes every copy of these letters that is on the second shelf at the call. */
  async removeCopies(subscription: ResourceName, ids: ReadonlySet<number>): Promise<void> {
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
      await Promise.all(page.filter(({ id }) => ids.has(id)).map((copy) => this.remove(copy)));
      next = (page.at(-1)?.sequence ?? to) + 1;
    }

    // In a cluster, a scan may read from a node that lags. The stream's leader has the rest.
    while (next <= to) {
      const stored = await this.#nextTaken(subscription, next);
      if (stored === null) return;
      const id = headerCount(readHeaders(() => stored.header) ?? [], ID);
      if (ids.has(id)) await this.remove({ letterStream, sequence: stored.seq });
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

  /** Tells of each new letter of a namespace as it is stored. Returns a function that stops it. */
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

  async #refuseCopy(id: number): Promise<void> {
    const { client, layout } = this.#jetStream;
    const subject = layout.barrier("taken");
    const deadline = performance.now() + PLACEHOLDER_TIMEOUT_MS;
    for (;;) {
      let result = await publishWithId(client, subject, PLACEHOLDER, String(id));
      // A clustered 2.10 may still be storing the copy. A later message is stored after it.
      if (result.kind === "duplicate" && result.sequence === 0) {
        result = await publish(client, subject, PLACEHOLDER);
      }
      // A duplicate names the copy, or another placeholder. JetStream remembers the id without it.
      if (result.kind === "stored" || result.kind === "duplicate") {
        return this.remove({ letterStream: "taken", sequence: result.sequence });
      }
      // No copy fits either, and a purge must work when it is most needed.
      if (result.kind === "full") return;
      // A newer cluster refuses the id for as long as it is storing the copy.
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

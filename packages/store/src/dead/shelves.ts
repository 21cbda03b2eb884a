import type { Message } from "@millrace/events";
import type { ResourceName, Settings } from "@millrace/model";
import { DiscardPolicy } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { Delivered } from "../delivered.ts";
import { publishAlone } from "../duplicates.ts";
import { echoConfig, hearEchoes } from "../echoes.ts";
import { UnavailableError, unless } from "../errors.ts";
import { headerCount } from "../headers.ts";
import type { JetStream } from "../jetstream.ts";
import type { Layout, Shelf } from "../layout.ts";
import { causeOf, type Published } from "../publish.ts";
import type { WantedConfig } from "../reconfigure.ts";
import { scan } from "../scan.ts";

export const SHELVES: readonly Shelf[] = ["dead", "taken"];

const TAKEN_MAX_AGE_MS = 7 * 24 * 3_600_000;
/** A letter's id is its sequence on the first shelf. This header keeps it on the second. */
const ID = "Millrace-Id";

export interface ShelvedLetter {
  readonly id: number;
  readonly shelf: Shelf;
  readonly sequence: number;
  /** What failed it. */
  readonly subscription: ResourceName;
  readonly message: Message;
}

export interface LetterCount {
  readonly subscription: ResourceName;
  readonly shelf: Shelf;
  readonly count: number;
}

export interface ShelfRange {
  readonly shelf: Shelf;
  /** Unset, the letters of all Subscriptions. */
  readonly subscriptions?: readonly ResourceName[];
  readonly from: number;
  readonly to: number;
  readonly headersOnly: boolean;
}

export function shelfConfig(layout: Layout, shelf: Shelf, settings: Settings): WantedConfig {
  const common = {
    name: layout.shelfStream(shelf),
    subjects: [layout.barrier(shelf), `${layout.shelfRoot(shelf)}.*.*.*`],
    max_msgs: settings.maxDeadLetters,
  };
  // A sink has the letters that it took, so these alone may make way for newer ones.
  return shelf === "dead"
    ? { ...common, discard: DiscardPolicy.New, republish: echoConfig(layout, shelf) }
    : { ...common, discard: DiscardPolicy.Old, max_age: nanos(TAKEN_MAX_AGE_MS) };
}

/** The two streams that keep dead letters. */
export class Shelves {
  readonly #jetStream: JetStream;

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  /** Storing a letter and announcing it on its advisory subject are one publish. */
  add(subscription: ResourceName, letter: Message, deduplicationId: string): Promise<Published> {
    const { link, layout } = this.#jetStream;
    return publishAlone(link, layout.letters("dead", subscription), letter, deduplicationId);
  }

  /** Copies before it removes, so a crash leaves the letter twice rather than not at all. */
  async markTaken(letter: Delivered): Promise<void> {
    const { link, layout } = this.#jetStream;
    // It may have been replayed or purged during the call, and a copy would bring it back.
    if (!(await this.#holds("dead", letter.sequence))) return;

    const id = String(letter.sequence);
    const own = (letter.headers ?? []).filter(([name]) => !/^nats-/i.test(name));
    const subject = layout.letters("taken", layout.ownerOfLetters(letter.subject));
    const copy = await publishAlone(
      link,
      subject,
      { headers: [[ID, id], ...own], body: letter.body },
      id,
    );
    if (copy.kind !== "stored") throw new UnavailableError(causeOf(copy));
    await this.remove({ shelf: "dead", sequence: letter.sequence });
  }

  async remove({ shelf, sequence }: Pick<ShelvedLetter, "shelf" | "sequence">): Promise<void> {
    const { manager, layout } = this.#jetStream;
    const stream = layout.shelfStream(shelf);
    // Erasing would overwrite the bytes on disk, at ten times the cost.
    const removal = manager.streams.deleteMessage(stream, sequence, false);
    if (await unless(["sequenceNotFound", "messageNotFound", "messageDeleteFailed"], removal))
      return;
    // The same errors stand for a letter that is already gone, and for a removal that failed.
    if (await this.#holds(shelf, sequence)) {
      throw new UnavailableError("JetStream could not remove a dead letter");
    }
  }

  async counts(): Promise<LetterCount[]> {
    const { manager, layout } = this.#jetStream;
    const ofShelf = async (shelf: Shelf): Promise<LetterCount[]> => {
      const { state } = await manager.streams.info(layout.shelfStream(shelf), {
        subjects_filter: ">",
      });
      return Object.entries(state.subjects ?? {}).map(([subject, count]) => ({
        subscription: layout.ownerOfLetters(subject),
        shelf,
        count,
      }));
    };
    return (await Promise.all(SHELVES.map(ofShelf))).flat();
  }

  async extentOf(shelf: Shelf): Promise<{ readonly from: number; readonly to: number }> {
    const { manager, layout } = this.#jetStream;
    const { state } = await manager.streams.info(layout.shelfStream(shelf));
    return { from: Math.max(state.first_seq, 1), to: state.last_seq };
  }

  async *read({ shelf, subscriptions, ...range }: ShelfRange): AsyncGenerator<ShelvedLetter[]> {
    const { layout } = this.#jetStream;
    const subjects = subscriptions?.map((name) => layout.letters(shelf, name)) ?? [
      `${layout.shelfRoot(shelf)}.*.*.*`,
    ];
    const stream = layout.shelfStream(shelf);
    const owners = new Map<string, ResourceName>();
    const ownerOf = (subject: string): ResourceName => {
      const owner = owners.get(subject) ?? layout.ownerOfLetters(subject);
      owners.set(subject, owner);
      return owner;
    };
    for await (const page of scan(this.#jetStream, { stream, subjects, ...range })) {
      yield page.map(({ subject, sequence, headers = [], body }) => ({
        id: shelf === "dead" ? sequence : headerCount(headers, ID),
        shelf,
        sequence,
        subscription: ownerOf(subject),
        message: { headers, body },
      }));
    }
  }

  /** Tells of each new letter of a namespace as it is stored. Returns a function that stops it. */
  follow(namespace: string, onLetter: (letter: ShelvedLetter) => void): () => void {
    const { layout } = this.#jetStream;
    const subjects = `${layout.shelfRoot("dead")}.${namespace}.*.*`;
    return hearEchoes(this.#jetStream, "dead", subjects, ({ subject, sequence, message }) => {
      const subscription = layout.ownerOfLetters(subject);
      onLetter({ id: sequence, shelf: "dead", sequence, subscription, message });
    });
  }

  async #holds(shelf: Shelf, seq: number): Promise<boolean> {
    const { manager, layout } = this.#jetStream;
    return (await manager.streams.getMessage(layout.shelfStream(shelf), { seq })) !== null;
  }
}

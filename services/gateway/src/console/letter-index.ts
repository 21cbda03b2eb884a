import { setTimeout as sleep } from "node:timers/promises";
import type { DeadLetter, LetterGroupKey } from "@millrace/api";
import type { ResourceName } from "@millrace/model";
import {
  type LetterCount,
  readPostmark,
  SHELVES,
  type Shelf,
  type ShelfRange,
  type ShelvedLetter,
  type Store,
  shared,
} from "@millrace/store";
import { presentLetter } from "../letters/present.ts";
import { keyOf } from "./vitals.ts";

/** One way in which one Subscription has failed. */
export interface Failure {
  readonly key: LetterGroupKey;
  latest: DeadLetter;
}

export interface Card {
  readonly sequence: number;
  readonly id: number;
  readonly failure: Failure;
}

/** One Subscription's letters on one shelf, by rising sequence. */
interface Drawer {
  readonly subscription: ResourceName;
  cards: Card[];
}

interface Cabinet {
  readonly failures: Map<string, Failure>;
  readonly drawers: Record<Shelf, Map<string, Drawer>>;
  readonly readUpTo: Record<Shelf, number>;
}

/** How long a request waits for reading, before it answers with what is known so far. */
const PATIENCE_MS = 400;
const IDLE_MS = 10 * 60_000;
const FIRST_WINDOW = 256;
/** A long search for removed letters is followed by a rest of this many times its length. */
const REST_FACTOR = 4;

/**
 * Which letter failed how. JetStream counts letters only by Subscription, so this reads each
 * letter's headers once. It is only a cache, and is dropped when nobody has asked for a while.
 */
export class LetterIndex {
  readonly #shelves: Store["shelves"];
  readonly #update = shared(() => this.#catchUp());
  #cabinet: Cabinet | undefined;
  #idle: NodeJS.Timeout | undefined;
  #restUntil = 0;

  constructor(shelves: Store["shelves"]) {
    this.#shelves = shelves;
  }

  /** The cards in runs, one for each Subscription and shelf. */
  async cards(): Promise<(readonly Card[])[]> {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.forget(), IDLE_MS).unref();
    const { drawers } = (this.#cabinet ??= {
      failures: new Map(),
      drawers: { dead: new Map(), taken: new Map() },
      readUpTo: { dead: 0, taken: 0 },
    });
    await Promise.race([this.#update(), sleep(PATIENCE_MS, undefined, { ref: false })]);
    return SHELVES.flatMap((shelf) => [...drawers[shelf].values()].map(({ cards }) => cards));
  }

  /** Also ends any reading, at its next page. */
  forget(): void {
    clearTimeout(this.#idle);
    this.#cabinet = undefined;
  }

  async #catchUp(): Promise<void> {
    const cabinet = this.#cabinet;
    if (cabinet === undefined) return;
    // Counted second, so a drawer that holds more cards than its count has surely lost letters.
    const extents = await Promise.all(
      SHELVES.map(async (shelf) => ({ shelf, ...(await this.#shelves.extentOf(shelf)) })),
    );
    const counts = await this.#shelves.counts();
    for (const extent of extents) {
      await this.#addNew(cabinet, extent);
      await this.#dropRemoved(cabinet, extent, counts);
    }
  }

  async #addNew(cabinet: Cabinet, { shelf, from, to }: Extent): Promise<void> {
    const drawers = cabinet.drawers[shelf];
    const range = { shelf, from: Math.max(from, cabinet.readUpTo[shelf] + 1), to };
    for await (const page of this.#shelves.read({ ...range, headersOnly: true })) {
      if (cabinet !== this.#cabinet) return;
      // Backwards, so that only the latest of each failure is read in full.
      const cards = page.toReversed().map((letter) => cardOf(cabinet, letter));
      for (const card of cards.reverse()) {
        const { key: subscription } = card.failure;
        const drawer = drawers.get(keyOf(subscription)) ?? { subscription, cards: [] };
        drawers.set(keyOf(subscription), drawer);
        drawer.cards.push(card);
        cabinet.readUpTo[shelf] = card.sequence;
      }
    }
    cabinet.readUpTo[shelf] = to;
  }

  async #dropRemoved(
    cabinet: Cabinet,
    { shelf, from }: Extent,
    counts: readonly LetterCount[],
  ): Promise<void> {
    const drawers = cabinet.drawers[shelf];
    const own = counts.filter((each) => each.shelf === shelf);
    const countByKey = new Map(own.map(({ subscription, count }) => [keyOf(subscription), count]));
    const startedAt = performance.now();
    const isRested = startedAt >= this.#restUntil;

    for (const [key, drawer] of drawers) {
      const count = countByKey.get(key) ?? 0;
      if (count === 0) drawers.delete(key);
      if (count === 0 || drawer.cards.length <= count) continue;
      drawer.cards = drawer.cards.filter(({ sequence }) => sequence >= from);
      if (isRested && cabinet === this.#cabinet) await this.#recheck(shelf, drawer, count);
    }
    const tookMs = performance.now() - startedAt;
    if (tookMs > PATIENCE_MS) this.#restUntil = performance.now() + tookMs * REST_FACTOR;
  }

  /** People and sinks mostly remove recent letters, so this looks back only as far as it must. */
  async #recheck(shelf: Shelf, drawer: Drawer, count: number): Promise<void> {
    const scope = { shelf, subscriptions: [drawer.subscription], headersOnly: true };
    let end = drawer.cards.length;
    for (let size = FIRST_WINDOW; end > 0 && drawer.cards.length > count; size *= 4) {
      const start = Math.max(end - size, 0);
      const from = drawer.cards[start]?.sequence ?? 0;
      const to = drawer.cards[end - 1]?.sequence ?? 0;
      const present = new Set<number>();
      for await (const page of this.#shelves.read({ ...scope, from, to })) {
        for (const { sequence } of page) present.add(sequence);
      }
      drawer.cards = drawer.cards.filter(
        ({ sequence }) => sequence < from || sequence > to || present.has(sequence),
      );
      end = start;
    }
  }
}

type Extent = Pick<ShelfRange, "shelf" | "from" | "to">;

function cardOf({ failures }: Cabinet, letter: ShelvedLetter): Card {
  const { id, sequence, subscription, message } = letter;
  const { reason, code } = readPostmark(message.headers);
  const name = `${keyOf(subscription)} ${reason} ${code}`;
  const failure = failures.get(name) ?? {
    key: { ...subscription, reason, code },
    latest: presentLetter(letter),
  };
  failures.set(name, failure);
  if (id > Number(failure.latest.id)) failure.latest = presentLetter(letter);
  return { sequence, id, failure };
}

import { setTimeout as sleep } from "node:timers/promises";
import type { LetterGroupKey } from "@millrace/api";
import { keyOf, type ResourceName } from "@millrace/model";
import {
  type LetterCount,
  readPostmark,
  responseOfLetter,
  SHELVES,
  type Shelf,
  type ShelfRange,
  type ShelvedLetter,
  type Store,
  shared,
} from "@millrace/store";
import { causeOfResponse } from "../letters/cause.ts";
import { Folder } from "./letter-folder.ts";

/** One Subscription's letters on one shelf, by reason, code and cause. */
interface Drawer {
  readonly subscription: ResourceName;
  readonly folders: Map<string, Folder>;
}

interface Cabinet {
  readonly drawers: Record<Shelf, Map<string, Drawer>>;
  readonly readUpTo: Record<Shelf, number>;
}

/** How long a request waits for reading, before it answers with what is known so far. */
const PATIENCE_MS = 400;
const IDLE_MS = 10 * 60_000;
/** A service that echoes free text would otherwise make a folder of each letter. */
const MOST_FOLDERS = 50;
const FIRST_WINDOW = 256;
const LAST_WINDOW = 65_536;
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

  /** Those of both shelves, so two can have the same key. None is empty. */
  async folders(): Promise<Folder[]> {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.forget(), IDLE_MS).unref();
    const { drawers } = (this.#cabinet ??= {
      drawers: { dead: new Map(), taken: new Map() },
      readUpTo: { dead: 0, taken: 0 },
    });
    await Promise.race([this.#update(), sleep(PATIENCE_MS, undefined, { ref: false })]);
    return SHELVES.flatMap((shelf) => [...drawers[shelf].values()].flatMap(foldersIn));
  }

  /** Also ends any reading, at its next page. */
  forget(): void {
    clearTimeout(this.#idle);
    this.#cabinet = undefined;
  }

  async #catchUp(): Promise<void> {
    const cabinet = this.#cabinet;
    if (cabinet === undefined) return;
    // Counted second, so a drawer that holds more than its count has surely lost letters.
    const extents = await Promise.all(
      SHELVES.map(async (shelf) => ({ shelf, ...(await this.#shelves.extentOf(shelf)) })),
    );
    const counts = await this.#shelves.counts();
    for (const extent of extents) {
      await this.#addNew(cabinet, extent);
      await this.#dropRemoved(cabinet, extent, counts);
      await this.#renewSamples(cabinet, extent.shelf);
    }
  }

  async #addNew(cabinet: Cabinet, { shelf, from, to }: Extent): Promise<void> {
    const drawers = cabinet.drawers[shelf];
    const range = { shelf, from: Math.max(from, cabinet.readUpTo[shelf] + 1), to };
    for await (const page of this.#shelves.read({ ...range, headersOnly: true })) {
      if (cabinet !== this.#cabinet) return;
      const filed = page.map((letter) => ({ letter, folder: file(drawers, letter) }));
      // Afterwards, so that only the newest of each folder is read in full.
      for (const { letter, folder } of filed) folder.offer(letter);
      cabinet.readUpTo[shelf] = page.at(-1)?.sequence ?? cabinet.readUpTo[shelf];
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
      if (count === 0 || sizeOf(drawer) <= count) continue;
      keep(drawer, (sequence) => sequence >= from);
      if (isRested && cabinet === this.#cabinet) await this.#recheck(shelf, drawer, count);
    }
    const tookMs = performance.now() - startedAt;
    if (tookMs > PATIENCE_MS) this.#restUntil = performance.now() + tookMs * REST_FACTOR;
  }

  /** People and sinks mostly remove recent letters, so this looks back only as far as it must. */
  async #recheck(shelf: Shelf, drawer: Drawer, count: number): Promise<void> {
    if (sizeOf(drawer) <= count) return;
    const scope = { shelf, subscriptions: [drawer.subscription], headersOnly: true };
    const sequences = sequencesIn(drawer);
    let end = sequences.length;
    let size = FIRST_WINDOW;
    while (end > 0 && sizeOf(drawer) > count) {
      const start = Math.max(end - size, 0);
      const from = sequences[start] ?? 0;
      const to = sequences[end - 1] ?? 0;
      const present = new Set<number>();
      for await (const page of this.#shelves.read({ ...scope, from, to })) {
        for (const { sequence } of page) present.add(sequence);
      }
      keep(drawer, (sequence) => sequence < from || sequence > to || present.has(sequence));
      end = start;
      size = Math.min(size * 4, LAST_WINDOW);
    }
  }

  /** A folder whose newest letter has gone shows the newest that is left. */
  async #renewSamples(cabinet: Cabinet, shelf: Shelf): Promise<void> {
    for (const folder of [...cabinet.drawers[shelf].values()].flatMap(foldersIn)) {
      const { wanted } = folder;
      if (wanted === undefined || cabinet !== this.#cabinet) continue;
      const range = { shelf, from: wanted, to: wanted, headersOnly: true };
      for await (const [letter] of this.#shelves.read(range)) if (letter) folder.offer(letter);
    }
  }
}

type Extent = Pick<ShelfRange, "shelf" | "from" | "to">;

/** Adds a letter to its folder, which it returns. */
function file(drawers: Map<string, Drawer>, letter: ShelvedLetter): Folder {
  const { subscription } = letter;
  const owner = keyOf(subscription);
  const drawer: Drawer = drawers.get(owner) ?? { subscription, folders: new Map() };
  drawers.set(owner, drawer);

  const key = keyIn(drawer, letter);
  const label = labelOf(key);
  const folder = drawer.folders.get(label) ?? new Folder(key, letter);
  drawer.folders.set(label, folder);
  folder.add(letter);
  return folder;
}

/**
 * Once a drawer is full, new causes share the folder that has none. They go on sharing it while it
 * has letters, since a folder that began later would lack some letters of its cause.
 */
function keyIn({ subscription, folders }: Drawer, { message }: ShelvedLetter): LetterGroupKey {
  const { reason, code } = readPostmark(message.headers);
  const common = { ...subscription, reason, code };
  const own = { ...common, cause: causeOfResponse(responseOfLetter(message.headers)) };
  if (folders.has(labelOf(own))) return own;
  return folders.size >= MOST_FOLDERS || folders.has(labelOf(common)) ? common : own;
}

function labelOf({ reason, code, cause }: LetterGroupKey): string {
  return cause === undefined ? `${reason} ${code}` : `${reason} ${code} ${cause}`;
}

function foldersIn({ folders }: Drawer): Folder[] {
  return [...folders.values()];
}

function sizeOf(drawer: Drawer): number {
  return foldersIn(drawer).reduce((sum, { size }) => sum + size, 0);
}

/** In rising order. */
function sequencesIn(drawer: Drawer): Float64Array {
  const all = new Float64Array(sizeOf(drawer));
  let end = 0;
  for (const { sequences } of drawer.folders.values()) {
    all.set(sequences, end);
    end += sequences.length;
  }
  return all.sort();
}

function keep({ folders }: Drawer, isKept: (sequence: number) => boolean): void {
  for (const [label, folder] of folders) {
    folder.keep(isKept);
    if (folder.size === 0) folders.delete(label);
  }
}

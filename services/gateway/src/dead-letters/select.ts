import {
  type Catalog,
  channelOf,
  flowOfChildName,
  isSubscription,
  type ResourceName,
} from "@millrace/model";
import {
  LETTER_STREAMS,
  type LetterCount,
  type LetterRange,
  type LetterStream,
  SINK_WINDOW,
  type Store,
  type StoredLetter,
} from "@millrace/store";
import type { ProgressReporter } from "../http/lines.ts";
import { type CallerScope, isWithin } from "../resources/read/lookup.ts";
import { type DeadLetterFilter, deadLetterFilterOf } from "./filter.ts";

type Matches = (letter: StoredLetter) => boolean;
type Slot = Pick<StoredLetter, "id" | "sequence">;

const FIRST_WINDOW = 256;
/** Reading through this many unwanted letters costs about as much as starting a new scan. */
const LONGEST_GAP = 1_000;
export const NO_PROGRESS: ProgressReporter = { begin: () => undefined, advance: () => undefined };

/** The names under which a Subscription's letters are found: its own, its flow's, its Channel's. */
export function ownersOf(catalog: Catalog, name: ResourceName): ResourceName[] {
  const resource = catalog.get(name);
  const channel = resource && isSubscription(resource) ? channelOf(resource) : undefined;
  return [name, flowOfChildName(name), channel].filter((owner) => owner !== undefined);
}

export async function countsWithin(store: Store, scope: CallerScope): Promise<LetterCount[]> {
  await store.resources.sync();
  return (await store.deadLetterStore.counts()).filter(({ subscription }) =>
    ownersOf(store.resources, subscription).some((owner) => isWithin(scope, owner)),
  );
}

export function totalOf(counts: readonly LetterCount[]): number {
  return counts.reduce((total, { count }) => total + count, 0);
}

export async function newestLetter(
  store: Store,
  counts: readonly LetterCount[],
): Promise<StoredLetter | undefined> {
  const filter = deadLetterFilterOf(store.resources, { limit: 1 }, counts);
  for await (const [letter] of selectLetters(store, filter, NO_PROGRESS)) return letter;
  return undefined;
}

/** Pages of the selected letters. Those that are stored after the call are never among them. */
export async function* selectLetters(
  store: Store,
  filter: DeadLetterFilter,
  progressReporter: ProgressReporter,
): AsyncGenerator<StoredLetter[]> {
  if (filter.counts.length === 0) return;
  const lastId = (await store.deadLetterStore.extentOf("dead")).to;
  const passes: Matches = (letter) => letter.id <= lastId && filter.passes(letter);
  progressReporter.begin(totalOf(filter.counts));
  const ids = await chooseIds(store, { ...filter, passes }, progressReporter);
  if (ids) progressReporter.begin(ids.size);

  const seen = new Set<number>();
  const isWanted: Matches = ({ id }) => !seen.has(id) && (ids?.has(id) ?? true);
  for (const letterStream of LETTER_STREAMS) {
    if (ids && seen.size === ids.size) return;
    const whole = await wholeStream(store, letterStream, filter);
    const ranges = ids ? await narrow(store, whole, isWanted, ids, seen.size) : [whole];
    for (const range of ranges) {
      for await (const page of store.deadLetterStore.read(range)) {
        const wanted = firstOfEachId(page.filter(isWanted));
        for (const { id } of wanted) seen.add(id);
        const letters = wanted.filter(passes);
        if (letters.length > 0) yield letters;
        progressReporter.advance(wanted.length);
      }
    }
  }
}

/** A crash can leave two copies of a letter in the `taken` stream. */
function firstOfEachId<Item extends Slot>(items: readonly Item[]): Item[] {
  const ids = new Set<number>();
  return items.filter(({ id }) => !ids.has(id) && ids.add(id));
}

/**
 * A letter can move from `dead` to `taken` during the search, so both streams are searched for
 * every selected Subscription, wherever its letters were counted.
 */
async function wholeStream(
  store: Store,
  letterStream: LetterStream,
  { counts }: DeadLetterFilter,
): Promise<LetterRange> {
  const owners = counts.map(({ subscription }) => subscription);
  const bySubject = new Map(owners.map((name) => [store.layout.letters(letterStream, name), name]));
  const extent = await store.deadLetterStore.extentOf(letterStream);
  return { letterStream, subscriptions: [...bySubject.values()], ...extent, headersOnly: false };
}

/** Undefined when every letter that passes is wanted. */
async function chooseIds(
  store: Store,
  filter: DeadLetterFilter,
  progressReporter: ProgressReporter,
): Promise<DeadLetterFilter["ids"]> {
  const { limit, passes, needsData } = filter;
  if (limit === undefined) return filter.ids;

  const candidates = new Set<number>();
  for (const letterStream of LETTER_STREAMS) {
    const range = { ...(await wholeStream(store, letterStream, filter)), headersOnly: !needsData };
    // A sink can take the letters of one window in any order, so `taken` is only nearly sorted by
    // id.
    const count = letterStream === "taken" ? limit + SINK_WINDOW : limit;
    for (const { id } of await newest(store, range, passes, count, progressReporter))
      candidates.add(id);
  }
  return new Set([...candidates].sort((a, b) => b - a).slice(0, limit));
}

/** The ranges of a dead-letter stream that hold these ids, so that few bodies are read in vain. */
async function narrow(
  store: Store,
  range: LetterRange,
  isWanted: Matches,
  ids: ReadonlySet<number>,
  alreadyFound: number,
): Promise<LetterRange[]> {
  // In the `dead` stream, a letter's id is its sequence.
  let sequences = [...ids];
  if (range.letterStream === "taken") {
    const headers = { ...range, headersOnly: true };
    const slots = await newest(store, headers, isWanted, ids.size - alreadyFound, NO_PROGRESS);
    sequences = slots.map(({ sequence }) => sequence);
  }

  const runs: { from: number; to: number }[] = [];
  for (const sequence of sequences.sort((a, b) => a - b)) {
    if (sequence < range.from || sequence > range.to) continue;
    const last = runs.at(-1);
    if (last && sequence - last.to <= LONGEST_GAP) last.to = sequence;
    else runs.push({ from: sequence, to: sequence });
  }
  return runs.map((run) => ({ ...range, ...run }));
}

/** A stream reads only forwards, so this reads ever longer windows back from its end. */
async function newest(
  store: Store,
  range: LetterRange,
  matches: Matches,
  count: number,
  progressReporter: ProgressReporter,
): Promise<Slot[]> {
  let found: Slot[] = [];
  let size = Math.max(count, FIRST_WINDOW);
  for (let to = range.to; to >= range.from && found.length < count; size *= 4) {
    const from = Math.max(range.from, to - size + 1);
    let window: Slot[] = [];
    for await (const page of store.deadLetterStore.read({ ...range, from, to })) {
      const slots = page.filter(matches).map(({ id, sequence }) => ({ id, sequence }));
      window = firstOfEachId(window.concat(slots)).slice(-count);
      progressReporter.advance(page.length);
    }
    found = firstOfEachId(window.concat(found)).slice(-count);
    to = from - 1;
  }
  return found;
}

import type { LetterSelection, Scope } from "@millrace/api";
import { type Catalog, channelOf, flowOfChildName, type ResourceName } from "@millrace/model";
import {
  type LetterCount,
  SHELVES,
  SINK_WINDOW,
  type ShelfRange,
  type ShelvedLetter,
  type Store,
} from "@millrace/store";
import { isWithin } from "../resources/lookup.ts";

type Matches = (letter: ShelvedLetter) => boolean;

const FIRST_WINDOW = 256;

/** The names under which a Subscription's letters are found: its own, its flow's, its Channel's. */
export function ownersOf(catalog: Catalog, name: ResourceName<"Subscription">): ResourceName[] {
  const subscription = catalog.get(name);
  const owners = [name, flowOfChildName(name), subscription && channelOf(subscription)];
  return owners.filter((owner) => owner !== undefined);
}

export async function countsWithin(store: Store, scope: Scope): Promise<LetterCount[]> {
  await store.resources.sync();
  return (await store.shelves.counts()).filter(({ subscription }) =>
    ownersOf(store.resources, subscription).some((owner) => isWithin(scope, owner)),
  );
}

/** Pages of the selected letters. Those that are stored after the call are never among them. */
export async function* selectLetters(
  store: Store,
  selection: LetterSelection,
  counts: readonly LetterCount[],
): AsyncGenerator<ShelvedLetter[]> {
  // A letter can move to the second shelf meanwhile, so each is searched for all of these.
  const subscriptions = [
    ...new Map(counts.map(({ subscription: s }) => [`${s.namespace}/${s.name}`, s])).values(),
  ];
  const lastId = (await store.shelves.extentOf("dead")).to;
  const ids = await chooseIds(store, selection, subscriptions);
  const seen = new Set<number>();
  const matches: Matches = ({ id }) => id <= lastId && !seen.has(id) && (ids?.has(id) ?? true);

  for (const shelf of SHELVES) {
    if (ids && seen.size === ids.size) return;
    const whole = { shelf, subscriptions, ...(await store.shelves.extentOf(shelf)) };
    const range = ids ? await narrow(store, whole, matches, ids, seen.size) : whole;
    for await (const page of store.shelves.read({ ...range, headersOnly: false })) {
      const letters = page.filter(matches);
      for (const { id } of letters) seen.add(id);
      if (letters.length > 0) yield letters;
    }
  }
}

type Range = Omit<ShelfRange, "headersOnly">;

/** Undefined when every letter in the scope is wanted. */
async function chooseIds(
  store: Store,
  { ids, limit }: LetterSelection,
  subscriptions: readonly ResourceName[],
): Promise<Set<number> | undefined> {
  let candidates = ids?.map(Number);
  if (candidates === undefined) {
    if (limit === undefined) return undefined;
    candidates = [];
    for (const shelf of SHELVES) {
      const range = { shelf, subscriptions, ...(await store.shelves.extentOf(shelf)) };
      // A sink takes the letters that it is offered together in any order.
      const count = shelf === "taken" ? limit + SINK_WINDOW : limit;
      const found = await newest(store, range, () => true, count);
      candidates = candidates.concat(found.map(({ id }) => id));
    }
  }
  return new Set([...new Set(candidates)].sort((a, b) => b - a).slice(0, limit));
}

/** The part of a shelf that holds these ids, so that few bodies are read in vain. */
async function narrow(
  store: Store,
  range: Range,
  matches: Matches,
  ids: ReadonlySet<number>,
  alreadyFound: number,
): Promise<Range> {
  // On the first shelf, a letter's id is its sequence.
  const sequences =
    range.shelf === "dead"
      ? [...ids]
      : (await newest(store, range, matches, ids.size - alreadyFound)).map(
          ({ sequence }) => sequence,
        );
  const from = sequences.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  const to = sequences.reduce((a, b) => Math.max(a, b), 0);
  return { ...range, from: Math.max(from, range.from), to: Math.min(to, range.to) };
}

/** A stream reads only forwards, so this reads ever longer windows back from its end. */
async function newest(
  store: Store,
  range: Range,
  matches: Matches,
  count: number,
): Promise<Pick<ShelvedLetter, "id" | "sequence">[]> {
  let found: Pick<ShelvedLetter, "id" | "sequence">[] = [];
  let size = Math.max(count, FIRST_WINDOW);
  for (let to = range.to; to >= range.from && found.length < count; size *= 4) {
    const from = Math.max(range.from, to - size + 1);
    let window: typeof found = [];
    for await (const page of store.shelves.read({ ...range, from, to, headersOnly: true })) {
      const places = page.filter(matches).map(({ id, sequence }) => ({ id, sequence }));
      window = window.concat(places).slice(-count);
    }
    found = window.concat(found).slice(-count);
    to = from - 1;
  }
  return found;
}

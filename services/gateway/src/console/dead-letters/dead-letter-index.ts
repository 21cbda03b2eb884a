import { setTimeout as sleep } from "node:timers/promises";
import type { LetterGroupKey, LetterUndo } from "@millrace/api";
import { keyOf, type ResourceName } from "@millrace/model";
import { coalesce } from "@millrace/runtime";
import {
  LETTER_STREAMS,
  type LetterCount,
  type LetterRange,
  type LetterStream,
  readFailureInfo,
  responseOfLetter,
  type Store,
  type StoredLetter,
} from "@millrace/store";
import { causeOfResponse } from "../../dead-letters/cause.ts";
import { FailureGroup } from "./failure-group.ts";

/** One Subscription's letters in one dead-letter stream, by reason, code, cause and state of undoing. */
interface SubscriptionLetters {
  readonly subscription: ResourceName;
  readonly failureGroups: Map<string, FailureGroup>;
}

interface StreamIndex {
  readonly bySubscription: Record<LetterStream, Map<string, SubscriptionLetters>>;
  readonly readUpTo: Record<LetterStream, number>;
}

/** How long a request waits for reading, before it answers with what is known so far. */
const MAX_WAIT_MS = 400;
const IDLE_MS = 10 * 60_000;
/**
 * The limit for one Subscription. A service that answers with free text would otherwise make a
 * group of each letter.
 */
const MAX_GROUPS = 50;
const UNDO_STATES = [undefined, "possible", "unknown", "undone", "failed"] as const;
const FIRST_WINDOW = 256;
const LAST_WINDOW = 65_536;
/** After a long search for removed letters, the next waits this many times as long as it took. */
const COOLDOWN_FACTOR = 4;

/**
 * Groups dead letters by how they failed. JetStream counts letters only by Subscription, so this
 * reads each letter's headers once. It is only a cache, and is dropped when nobody has asked for a
 * while.
 */
export class DeadLetterIndex {
  readonly #deadLetterStore: Store["deadLetterStore"];
  readonly #update = coalesce(() => this.#catchUp());
  #streamIndex: StreamIndex | undefined;
  #idle: NodeJS.Timeout | undefined;
  #cooldownUntil = 0;

  constructor(deadLetterStore: Store["deadLetterStore"]) {
    this.#deadLetterStore = deadLetterStore;
  }

  /** Each dead-letter stream and each state of undoing has its own, so keys repeat. None is empty. */
  async failureGroups(): Promise<FailureGroup[]> {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.forget(), IDLE_MS).unref();
    const { bySubscription } = (this.#streamIndex ??= {
      bySubscription: { dead: new Map(), taken: new Map() },
      readUpTo: { dead: 0, taken: 0 },
    });
    await Promise.race([this.#update(), sleep(MAX_WAIT_MS, undefined, { ref: false })]);
    return LETTER_STREAMS.flatMap((letterStream) =>
      [...bySubscription[letterStream].values()].flatMap(failureGroupsIn),
    );
  }

  /** Also ends any reading, at its next page. */
  forget(): void {
    clearTimeout(this.#idle);
    this.#streamIndex = undefined;
  }

  async #catchUp(): Promise<void> {
    const streamIndex = this.#streamIndex;
    if (streamIndex === undefined) return;
    // The counts are read after the extents. So if the index holds more letters for a Subscription
    // than its count, some have certainly been removed.
    const extents = await Promise.all(
      LETTER_STREAMS.map(async (letterStream) => ({
        letterStream,
        ...(await this.#deadLetterStore.extentOf(letterStream)),
      })),
    );
    const counts = await this.#deadLetterStore.counts();
    for (const extent of extents) {
      await this.#addNew(streamIndex, extent);
      await this.#dropRemoved(streamIndex, extent, counts);
      await this.#renewSamples(streamIndex, extent.letterStream);
    }
  }

  async #addNew(streamIndex: StreamIndex, { letterStream, from, to }: Extent): Promise<void> {
    const bySubscription = streamIndex.bySubscription[letterStream];
    const range = {
      letterStream,
      from: Math.max(from, streamIndex.readUpTo[letterStream] + 1),
      to,
    };
    for await (const page of this.#deadLetterStore.read({ ...range, headersOnly: true })) {
      if (streamIndex !== this.#streamIndex) return;
      const added = page.map((letter) => ({
        letter,
        failureGroup: addToGroup(bySubscription, letter),
      }));
      // Samples are offered after the whole page is added, so that only the newest letter of each
      // group is decoded in full.
      for (const { letter, failureGroup } of added) failureGroup.offer(letter);
      streamIndex.readUpTo[letterStream] =
        page.at(-1)?.sequence ?? streamIndex.readUpTo[letterStream];
    }
    streamIndex.readUpTo[letterStream] = to;
  }

  async #dropRemoved(
    streamIndex: StreamIndex,
    { letterStream, from }: Extent,
    counts: readonly LetterCount[],
  ): Promise<void> {
    const bySubscription = streamIndex.bySubscription[letterStream];
    const own = counts.filter((each) => each.letterStream === letterStream);
    const countByKey = new Map(own.map(({ subscription, count }) => [keyOf(subscription), count]));
    const startedAt = performance.now();
    const mayRecheck = startedAt >= this.#cooldownUntil;

    for (const [key, ofSubscription] of bySubscription) {
      const count = countByKey.get(key) ?? 0;
      if (count === 0) bySubscription.delete(key);
      if (count === 0 || sizeOf(ofSubscription) <= count) continue;
      keep(ofSubscription, (sequence) => sequence >= from);
      if (mayRecheck && streamIndex === this.#streamIndex)
        await this.#recheck(letterStream, ofSubscription, count);
    }
    const tookMs = performance.now() - startedAt;
    if (tookMs > MAX_WAIT_MS) this.#cooldownUntil = performance.now() + tookMs * COOLDOWN_FACTOR;
  }

  /** People and sinks mostly remove recent letters, so this looks back only as far as it must. */
  async #recheck(
    letterStream: LetterStream,
    ofSubscription: SubscriptionLetters,
    count: number,
  ): Promise<void> {
    if (sizeOf(ofSubscription) <= count) return;
    const scope = { letterStream, subscriptions: [ofSubscription.subscription], headersOnly: true };
    const sequences = sequencesIn(ofSubscription);
    let end = sequences.length;
    let size = FIRST_WINDOW;
    while (end > 0 && sizeOf(ofSubscription) > count) {
      const start = Math.max(end - size, 0);
      const from = sequences[start] ?? 0;
      const to = sequences[end - 1] ?? 0;
      const present = new Set<number>();
      for await (const page of this.#deadLetterStore.read({ ...scope, from, to })) {
        for (const { sequence } of page) present.add(sequence);
      }
      keep(ofSubscription, (sequence) => sequence < from || sequence > to || present.has(sequence));
      end = start;
      size = Math.min(size * 4, LAST_WINDOW);
    }
  }

  /** If the sample of a group has been removed, this reads the newest letter that is left. */
  async #renewSamples(streamIndex: StreamIndex, letterStream: LetterStream): Promise<void> {
    for (const failureGroup of [...streamIndex.bySubscription[letterStream].values()].flatMap(
      failureGroupsIn,
    )) {
      const { wanted } = failureGroup;
      if (wanted === undefined || streamIndex !== this.#streamIndex) continue;
      const range = { letterStream, from: wanted, to: wanted, headersOnly: true };
      for await (const [letter] of this.#deadLetterStore.read(range))
        if (letter) failureGroup.offer(letter);
    }
  }
}

type Extent = Pick<LetterRange, "letterStream" | "from" | "to">;

/** Adds a letter to its group, and returns the group. */
function addToGroup(
  bySubscription: Map<string, SubscriptionLetters>,
  letter: StoredLetter,
): FailureGroup {
  const { subscription } = letter;
  const owner = keyOf(subscription);
  const ofSubscription: SubscriptionLetters = bySubscription.get(owner) ?? {
    subscription,
    failureGroups: new Map(),
  };
  bySubscription.set(owner, ofSubscription);

  const { reason, code, undo } = readFailureInfo(letter.message.headers);
  const key = keyIn(ofSubscription, { ...subscription, reason, code }, letter);
  const label = labelOf(key, undo);
  const failureGroup = ofSubscription.failureGroups.get(label) ?? new FailureGroup(key, letter);
  ofSubscription.failureGroups.set(label, failureGroup);
  failureGroup.add(letter);
  return failureGroup;
}

/**
 * Once a Subscription has `MAX_GROUPS` groups, new causes share a group that has no cause. They go
 * on sharing it while it has letters, since a group that began later would lack some letters of its
 * cause.
 */
function keyIn(
  { failureGroups }: SubscriptionLetters,
  common: LetterGroupKey,
  { message }: StoredLetter,
): LetterGroupKey {
  const has = (key: LetterGroupKey): boolean =>
    UNDO_STATES.some((undo) => failureGroups.has(labelOf(key, undo)));
  const own = { ...common, cause: causeOfResponse(responseOfLetter(message.headers)) };
  if (has(own)) return own;
  return failureGroups.size >= MAX_GROUPS || has(common) ? common : own;
}

function labelOf({ reason, code, cause }: LetterGroupKey, undo: LetterUndo | undefined): string {
  const common = `${undo ?? "none"} ${reason} ${code}`;
  return cause === undefined ? common : `${common} ${cause}`;
}

function failureGroupsIn({ failureGroups }: SubscriptionLetters): FailureGroup[] {
  return [...failureGroups.values()];
}

function sizeOf(ofSubscription: SubscriptionLetters): number {
  return failureGroupsIn(ofSubscription).reduce((sum, { size }) => sum + size, 0);
}

/** In rising order. */
function sequencesIn(ofSubscription: SubscriptionLetters): Float64Array {
  const all = new Float64Array(sizeOf(ofSubscription));
  let end = 0;
  for (const { sequences } of ofSubscription.failureGroups.values()) {
    all.set(sequences, end);
    end += sequences.length;
  }
  return all.sort();
}

function keep({ failureGroups }: SubscriptionLetters, isKept: (sequence: number) => boolean): void {
  for (const [label, failureGroup] of failureGroups) {
    failureGroup.keep(isKept);
    if (failureGroup.size === 0) failureGroups.delete(label);
  }
}

/** Finds everything that `erase` must remove. It reads the streams, since a crash can lose records. */

import type { EraseCommand } from "@millrace/api";
import { where } from "@millrace/events";
import { allChannels } from "@millrace/model";
import { runOfLetter, type Store, type StoredLetter } from "@millrace/store";
import { deadLetterFilterOf } from "../dead-letters/filter.ts";
import { countsWithin, selectLetters } from "../dead-letters/select.ts";
import { allStreams, streamsOf } from "../history/views.ts";
import type { ProgressReporter } from "../http/lines.ts";
import { eventMatching } from "../queries/stored-events.ts";

/** What the command's filter itself matches. */
export interface Matches {
  readonly runs: ReadonlySet<string>;
  /** By stream, the sequences of events. */
  readonly events: ReadonlyMap<string, ReadonlySet<number>>;
  /** The ids of dead letters. Those of the first release belong to no run. */
  readonly letters: ReadonlySet<number>;
}

/** Some of the runs' events, in one stream. */
export interface StreamEvents {
  readonly stream: string;
  readonly sequences: readonly number[];
  readonly storedByMs: number;
}

export async function findMatches(
  store: Store,
  { namespace, where: fieldTests, run: onlyRun }: EraseCommand,
  progress: ProgressReporter,
): Promise<Matches> {
  const matches = {
    runs: new Set<string>(),
    events: new Map<string, Set<number>>(),
    letters: new Set<number>(),
  };
  if (fieldTests.length === 0) return { ...matches, runs: new Set(onlyRun ? [onlyRun] : []) };

  const tests = where(fieldTests);
  const streams = allChannels(store.resources)
    .filter(({ metadata }) => namespace === undefined || metadata.namespace === namespace)
    .flatMap(streamsOf);
  progress.begin(await store.channels.countIn(streams));
  for (const stream of streams) {
    const sequences = new Set<number>();
    matches.events.set(stream, sequences);
    for await (const page of store.channels.read(stream, { subjects: [">"], from: 1 })) {
      for (const message of page.filter((each) => eventMatching(store, each, tests))) {
        const run = store.runs.of(stream, message);
        if ((onlyRun ?? run) !== run) continue;
        matches.runs.add(run);
        sequences.add(message.sequence);
      }
      progress.advance(page.length);
    }
  }

  for await (const { id, message } of lettersIn(
    store,
    { namespace, where: fieldTests },
    progress,
  )) {
    const run = runOfLetter(message.headers);
    if ((onlyRun ?? run) !== run) continue;
    if (run !== undefined) matches.runs.add(run);
    matches.letters.add(id);
  }
  return matches;
}

async function* lettersIn(
  store: Store,
  selection: Partial<EraseCommand>,
  progress: ProgressReporter,
): AsyncGenerator<StoredLetter> {
  const filter = deadLetterFilterOf(
    store.resources,
    selection,
    await countsWithin(store, selection),
  );
  for await (const page of selectLetters(store, filter, progress)) yield* page;
}

/** The runs' dead letters in all namespaces, without their data. */
export async function lettersOfRuns(
  store: Store,
  { runs, letters }: Matches,
  progress: ProgressReporter,
): Promise<StoredLetter[]> {
  const found: StoredLetter[] = [];
  for await (const letter of lettersIn(store, {}, progress)) {
    const { headers } = letter.message;
    if (!letters.has(letter.id) && !runs.has(runOfLetter(headers) ?? "")) continue;
    found.push({ ...letter, message: { headers, body: Buffer.of() } });
  }
  return found;
}

/** Finds the runs' events in all namespaces, since a run can cross them. Each search goes on from the last. */
export class RunEventSearch {
  readonly #store: Store;
  readonly #runs: ReadonlySet<string>;
  readonly #readUpTo = new Map<string, number>();

  constructor(store: Store, runs: ReadonlySet<string>) {
    this.#store = store;
    this.#runs = runs;
  }

  async next(progress: ProgressReporter): Promise<StreamEvents[]> {
    const { channels, runs } = this.#store;
    const streams = allStreams(this.#store);
    if (this.#readUpTo.size === 0) progress.begin(await channels.countIn(streams));

    const found: StreamEvents[] = [];
    for (const stream of streams) {
      const events = { stream, sequences: [] as number[], storedByMs: 0 };
      const from = (this.#readUpTo.get(stream) ?? 0) + 1;
      for await (const page of channels.read(stream, {
        subjects: [">"],
        from,
        headersOnly: true,
      })) {
        for (const message of page) {
          this.#readUpTo.set(stream, message.sequence);
          if (!this.#runs.has(runs.of(stream, message))) continue;
          events.sequences.push(message.sequence);
          events.storedByMs = Math.max(events.storedByMs, message.storedAtMs);
        }
        progress.advance(page.length);
      }
      if (events.sequences.length > 0) found.push(events);
    }
    return found;
  }
}

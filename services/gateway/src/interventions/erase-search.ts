/** Finds everything that `erase` must remove. It reads the streams, since a crash can lose records. */

import { ApiError, type EraseCommand } from "@millrace/api";
import { type FieldTest, isEncoded, where } from "@millrace/events";
import {
  isMalformed,
  type MessageContent,
  runOfLetter,
  type Store,
  type StoredLetter,
  startOf,
  withoutProgress,
} from "@millrace/store";
import { deadLetterFilterOf } from "../dead-letters/filter.ts";
import { countsWithin, selectLetters } from "../dead-letters/select.ts";
import { eventIn } from "../history/runs/summary.ts";
import { allStreams, everyStreamIn } from "../history/views.ts";
import type { ProgressReporter } from "../http/lines.ts";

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

/** An erasure holds its runs in memory, and takes about 20 ms for each of their events. */
const RUNS_MAX = 100_000;

/**
 * A message that is no valid event is kept whole as the data of one. If it is JSON, it was probably
 * meant as an event, so the tests are also tried one level down.
 */
function matcherFor(
  store: Store,
  tests: readonly FieldTest[],
): (message: MessageContent) => boolean {
  const asEvent = where(tests);
  const asData = where(tests.map(({ field, value }) => ({ field: `data.${field}`, value })));
  return (message) => {
    const content = withoutProgress({ headers: message.headers ?? [], body: message.body });
    const isPlain = !isEncoded(content.headers);
    if (isPlain && asEvent.rulesOut(content) && asData.rulesOut(content)) return false;
    const event = eventIn(store, message);
    return asEvent.matches(event) || (isMalformed(event) && asData.matches(event));
  };
}

export async function findMatches(
  store: Store,
  { namespace, where: tests, run: onlyRun }: EraseCommand,
  progress: ProgressReporter,
): Promise<Matches> {
  const runs = new Set<string>(tests.length === 0 && onlyRun ? [onlyRun] : []);
  const events = new Map<string, Set<number>>();
  const letters = new Set<number>();
  if (tests.length === 0) return { runs, events, letters };

  /** Returns whether the run is wanted. */
  function add(run: string | undefined): boolean {
    if ((onlyRun ?? run) !== run) return false;
    if (run !== undefined && runs.add(run).size > RUNS_MAX) {
      throw new ApiError(413, `over ${RUNS_MAX} runs match, so nothing was erased; add a --where`);
    }
    return true;
  }

  const matches = matcherFor(store, tests);
  const streams = await everyStreamIn(store, namespace);
  progress.begin(await store.channels.countIn(streams));
  for (const stream of streams) {
    const sequences = new Set<number>();
    events.set(stream, sequences);
    for await (const page of store.channels.read(stream, { subjects: [">"], from: 1 })) {
      for (const message of page.filter(matches)) {
        if (add(store.runs.of(stream, message))) sequences.add(message.sequence);
      }
      progress.advance(page.length);
    }
  }
  for await (const { id, message } of lettersIn(store, namespace, progress)) {
    if (matches(message) && add(runOfLetter(message.headers))) letters.add(id);
  }
  return { runs, events, letters };
}

async function* lettersIn(
  store: Store,
  namespace: string | undefined,
  progress: ProgressReporter,
): AsyncGenerator<StoredLetter> {
  const filter = deadLetterFilterOf(store.resources, {}, await countsWithin(store, { namespace }));
  for await (const page of selectLetters(store, filter, progress)) yield* page;
}

/**
 * The responses to erase, each with its run. A response can outlive its run's events, as when its flow
 * is deleted. No event can then be tested, so such a response is taken if it quotes every value.
 */
export async function responsesOf(
  store: Store,
  { runs }: Matches,
  { where: tests, run: onlyRun }: EraseCommand,
  progress: ProgressReporter,
): Promise<{ readonly sequence: number; readonly run: string }[]> {
  const streams = allStreams(store);
  async function isLeftOver(run: string, text: string): Promise<boolean> {
    if (onlyRun !== undefined || !tests.every(({ value }) => value && text.includes(value)))
      return false;
    const start = startOf(run, streams);
    return !(start && (await store.channels.get(start.stream, start.sequence)));
  }

  const found = [];
  for await (const page of store.historyReader.responses()) {
    for (const { sequence, run, text } of page) {
      if (runs.has(run) || (await isLeftOver(run, text))) found.push({ sequence, run });
    }
    progress.advance(0);
  }
  return found;
}

/** The runs' dead letters in all namespaces, without their data. */
export async function lettersOfRuns(
  store: Store,
  { runs, letters }: Matches,
  progress: ProgressReporter,
): Promise<StoredLetter[]> {
  const found: StoredLetter[] = [];
  for await (const letter of lettersIn(store, undefined, progress)) {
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
    const streams = this.#runs.size > 0 ? await everyStreamIn(this.#store, undefined) : [];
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

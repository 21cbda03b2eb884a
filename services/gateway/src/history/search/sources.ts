/** The two ways to find hits: reading a stream's events, and asking history's index. */

import type { EventSelection } from "@millrace/api";
import { where } from "@millrace/events";
import type { HistoryRecord, Store } from "@millrace/store";
import type { ProgressReporter } from "../../http/lines.ts";
import { eventMatching, type Range, readRange } from "../../queries/stored-events.ts";
import type { StreamView } from "../views.ts";
import type { Hit, HitSource, Step } from "./hits.ts";

/** The parts of one stream that a search must read. */
export interface Reading {
  readonly view: StreamView;
  readonly subjects?: readonly string[];
  /** Sorted, and apart from each other. */
  readonly ranges: readonly Range[];
}

/** A stream reads only forwards, so a search reads ever longer windows back from the end. */
const FIRST_WINDOW = 64;
const LONGEST_WINDOW = 16_384;

export function streamSource(
  store: Store,
  { view, subjects, ranges }: Reading,
  { where: fieldTests = [] }: EventSelection,
  progress: ProgressReporter,
): HitSource {
  const tests = fieldTests.length > 0 ? where(fieldTests) : undefined;
  const options = { subjects, headersOnly: tests === undefined };
  // The server gives its times in nanoseconds, which parsing may round either way.
  const newestMs = Date.parse(view.snapshot.info.state.last_ts) + 1;

  async function readWindow(window: Range, frontierBeforeMs: number): Promise<Step> {
    const hits: Hit[] = [];
    let frontierMs = frontierBeforeMs;
    for await (const page of readRange(store, view.id, window, options)) {
      for (const message of page) {
        const { sequence, storedAtMs } = message;
        frontierMs = Math.min(frontierMs, storedAtMs);
        if (tests && !eventMatching(store, message, tests)) continue;
        const run = store.runs.of(view.id, message);
        hits.push({ run, stream: view.id, sequence, storedAtMs, timeMs: storedAtMs });
      }
    }
    progress.advance(window.to - window.from + 1);
    return { hits, frontierMs };
  }

  async function* steps(): AsyncGenerator<Step> {
    let [size, frontierMs] = [FIRST_WINDOW, newestMs];
    for (const range of ranges.toReversed()) {
      for (let { to } = range; to >= range.from; size = Math.min(size * 4, LONGEST_WINDOW)) {
        const from = Math.max(range.from, to - size + 1);
        const step = await readWindow({ from, to }, frontierMs);
        ({ frontierMs } = step);
        to = from - 1;
        yield step;
      }
    }
  }

  return { frontierMs: newestMs, steps: steps() };
}

/** The events whose records have `key`, and pass `isWanted`. */
export function indexSource(
  store: Store,
  key: number,
  { since, until }: EventSelection,
  isWanted: (record: HistoryRecord) => boolean,
): HitSource {
  const sinceMs = since === undefined ? 0 : Date.parse(since);
  const untilMs = until === undefined ? Number.POSITIVE_INFINITY : Date.parse(until);

  async function* steps(): AsyncGenerator<Step> {
    for await (const { records, frontierMs } of store.historyReader.lookUp(
      new Set([key]),
      sinceMs,
    )) {
      const hits = records
        .filter(
          (each) => isWanted(each) && each.storedAtMs >= sinceMs && each.storedAtMs <= untilMs,
        )
        .map(({ run, reader, sequence, storedAtMs, particulars }) => ({
          run,
          stream: reader.stream,
          sequence,
          storedAtMs,
          timeMs: frontierMs,
          isUnchecked: true,
          letter: particulars?.letter,
        }));
      yield { hits, frontierMs };
    }
  }

  return { frontierMs: Number.POSITIVE_INFINITY, steps: steps() };
}

/** Each batch sums up its attempts in a header, so that a chart need not read the records. */

import type { HeaderList } from "@millrace/events";
import { headerValue } from "../nats/headers.ts";
import type { HistoryRecord } from "./records.ts";

export interface Tally {
  attempts: number;
  failures: number;
  totalMs: number;
  longestMs: number;
}

const TALLY = "Millrace-Tally";

export function emptyTally(): Tally {
  return { attempts: 0, failures: 0, totalMs: 0, longestMs: 0 };
}

export function addTo(sum: Tally, { attempts, failures, totalMs, longestMs }: Tally): void {
  sum.attempts += attempts;
  sum.failures += failures;
  sum.totalMs += totalMs;
  sum.longestMs = Math.max(sum.longestMs, longestMs);
}

/** The start of a uid is enough, and keeps the header within NATS's limit. */
function labelOf(uid: string): string {
  return `${uid.slice(0, 13)}:`;
}

/** The tallies of one batch, for each reader that has an attempt in it. */
export class Tallies {
  readonly #byUid = new Map<string, Tally>();

  get header(): HeaderList[number] {
    const entries = [...this.#byUid].map(
      ([uid, { attempts, failures, totalMs, longestMs }]) =>
        labelOf(uid) + [attempts, failures, totalMs, longestMs].join(","),
    );
    return [TALLY, entries.join(" ")];
  }

  add({ reader, number, outcome, durationMs }: HistoryRecord): void {
    if (number === 0 || outcome === "skipped") return;
    const tally = this.#byUid.get(reader.uid) ?? emptyTally();
    const failures = outcome === "retried" || outcome === "failed" || outcome === "dead" ? 1 : 0;
    addTo(tally, { attempts: 1, failures, totalMs: durationMs, longestMs: durationMs });
    this.#byUid.set(reader.uid, tally);
  }
}

export function tallyIn(headers: HeaderList, uid: string): Tally | undefined {
  const label = labelOf(uid);
  const entry = (headerValue(headers, TALLY) ?? "")
    .split(" ")
    .find((each) => each.startsWith(label));
  if (entry === undefined) return undefined;
  const [attempts = 0, failures = 0, totalMs = 0, longestMs = 0] = entry
    .slice(label.length)
    .split(",")
    .map(Number);
  return { attempts, failures, totalMs, longestMs };
}

/** Reading a channel's stored messages as events. */

import { type CloudEvent, decodeNats, fromNats, NO_LIMITS, type Where } from "@millrace/events";
import { type Store, type StoredMessage, withoutProgress } from "@millrace/store";

/** Sequences from `from` to `to`, both included. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

export interface ReadOptions {
  /** All subjects, if unset. */
  readonly subjects?: readonly string[];
  readonly headersOnly?: boolean;
}

/** Reading through this many unwanted messages costs about as much as one more request. */
const LONGEST_GAP = 20;
/** Up to this many messages are quicker to fetch one by one than with a consumer. */
const FEW = 8;

/** The message's event, if it is one and passes the tests. */
export function eventMatching(
  { sizes }: Store,
  { headers = [], body }: Pick<StoredMessage, "headers" | "body">,
  tests: Where,
): CloudEvent | undefined {
  const decoding = decodeNats(withoutProgress({ headers, body }), sizes);
  if (decoding.kind !== "decoded" || tests.rulesOut(decoding.message)) return undefined;
  const reading = fromNats(decoding.message, NO_LIMITS);
  return reading.kind === "event" && tests.matches(reading.event) ? reading.event : undefined;
}

/** Sorted ranges that cover all the given ones, and a few sequences between those that are near. */
export function mergeRanges(ranges: readonly Range[]): Range[] {
  const merged: { from: number; to: number }[] = [];
  for (const { from, to } of ranges.toSorted((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (from > to) continue;
    if (last && from - last.to <= LONGEST_GAP) last.to = Math.max(last.to, to);
    else merged.push({ from, to });
  }
  return merged;
}

export function sizeOf(ranges: readonly Range[]): number {
  return ranges.reduce((sum, { from, to }) => sum + to - from + 1, 0);
}

/** Pages of the messages in a range, the oldest first. */
export async function* readRange(
  { channels }: Store,
  stream: string,
  { from, to }: Range,
  { subjects, headersOnly }: ReadOptions = {},
): AsyncGenerator<StoredMessage[]> {
  if (to - from >= FEW) {
    return yield* channels.read(stream, { subjects: subjects ?? [">"], from, to, headersOnly });
  }
  const reads = Array.from({ length: to - from + 1 }, (_, at) => channels.get(stream, from + at));
  const messages = (await Promise.all(reads)).filter((message) => message !== undefined);
  yield messages.filter(({ subject }) => subjects?.includes(subject) ?? true);
}

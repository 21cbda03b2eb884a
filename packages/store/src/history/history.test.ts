import fc from "fast-check";
import { expect, test } from "vitest";
import { type Holding, horizonFor, TOLERANCE } from "./horizon.ts";
import { Batch } from "./batch.ts";
import { decodeBatch, type HistoryRecord } from "./records.ts";
import { batchesWith, STRETCH, SummaryBuilder, stretchOf } from "./summary.ts";
import { tallyIn } from "./tally.ts";

const RUNS = { seed: 16, numRuns: 200 };
const key = fc.integer({ min: 0, max: 2 ** 32 - 1 });
const READERS = ["aaaaaaaa-1111", "bbbbbbbb-2222"].map(
  (uid) => ({ kind: "Trigger", namespace: "n", name: uid, uid, stream: "s" }) as const,
);

const record = fc.record<HistoryRecord>({
  run: fc.string(),
  reader: fc.constantFrom(...READERS),
  sequence: fc.nat(),
  storedAtMs: fc.nat(),
  number: fc.nat(3),
  timeMs: fc.nat(),
  durationMs: fc.nat(60_000),
  code: fc.nat(599),
  outcome: fc.constantFrom("delivered", "skipped", "retried", "dead", "resent"),
  keys: fc.array(key),
  outputs: fc.array(
    fc.record({
      stream: fc.string(),
      sequence: fc.nat(),
      trigger: fc.option(fc.string(), { nil: undefined }),
    }),
  ),
  particulars: fc.option(fc.record({ note: fc.string(), letter: fc.nat() }), { nil: undefined }),
});

test("a batch gives back its records, and its header their tally", () => {
  fc.assert(
    fc.property(fc.array(record, { maxLength: 100, size: "max" }), (records) => {
      const batch = new Batch();
      for (const each of records) batch.add(each);
      const { headers, body } = batch.toMessage();
      expect(decodeBatch(body)).toEqual(records);
      const own = records.filter(
        ({ reader, number, outcome }) =>
          reader === READERS[0] && number > 0 && outcome !== "skipped",
      );
      const tally = tallyIn(headers, READERS[0].uid);
      expect(tally?.attempts ?? 0).toBe(own.length);
      expect(tally?.longestMs ?? 0).toBe(Math.max(0, ...own.map(({ durationMs }) => durationMs)));
    }),
    RUNS,
  );
});

test.for(["", "null", "{}", '{"rows":[7]}', "\u0000"])("%j in the log is no record", (text) => {
  expect(decodeBatch(Buffer.from(text))).toEqual([]);
});

test("a summary names exactly the batches that hold a key's first 22 bits", () => {
  const batches = fc.uniqueArray(
    fc.tuple(fc.nat(STRETCH - 1), fc.array(fc.oneof(key, fc.nat(5_000)))),
    {
      selector: ([distance]) => distance,
      minLength: 1,
    },
  );
  fc.assert(
    fc.property(batches, key, (unsorted, absent) => {
      const all = unsorted
        .toSorted(([a], [b]) => a - b)
        .map(([at, keys]) => ({ sequence: 900 + at, keys }));
      const summary = new SummaryBuilder();
      for (const { sequence, keys } of all) summary.add(sequence, 1, keys);
      const { headers, body } = summary.build();

      for (const wanted of [absent, ...all.flatMap(({ keys }) => keys)]) {
        const holding = all.filter(({ keys }) =>
          keys.some((each) => each >>> 10 === wanted >>> 10),
        );
        expect(batchesWith(wanted, stretchOf(headers), body)).toEqual(
          holding.map(({ sequence }) => sequence),
        );
      }
    }),
    RUNS,
  );
});

/** A stream of 1-byte messages, stored at these times. */
const holdingOf = (times: number[]): Holding => ({
  from: 1,
  to: times.length,
  bytes: times.length,
  timeAt: async (sequence) => times[sequence - 1],
});
const timesFrom = (start: number, length: number, step = 1) =>
  Array.from({ length }, (_, index) => start + index * step);

const storedBy = (streams: number[][], timeMs: number) =>
  streams.flat().filter((storedAtMs) => storedAtMs <= timeMs).length;

/** What a cut leaves of the excess, and what it takes beyond the tolerance and its last millisecond. */
async function errorsOfCut(streams: number[][], excess: number) {
  const total = streams.flat().length;
  const horizonMs = await horizonFor(streams.map(holdingOf), excess);
  const needed = Math.min(excess, total);
  const allowed = needed + (total - needed) * TOLERANCE;
  return {
    tooFew: Math.max(0, needed - storedBy(streams, horizonMs)),
    tooMany: Math.max(0, storedBy(streams, horizonMs - 1) - allowed),
  };
}
const NO_ERRORS = { tooFew: 0, tooMany: 0 };

test.for<[string, number[][], number]>([
  ["nothing is in excess", [timesFrom(1, 100)], 0],
  ["one steady stream", [timesFrom(1, 800)], 80],
  ["an old burst, and then a trickle", [[...timesFrom(1, 800), ...timesFrom(1e6, 10, 1e6)]], 80],
  ["the older stream goes first", [timesFrom(1_001, 800), timesFrom(1, 800)], 160],
  ["a small old stream is not enough", [timesFrom(1_001, 800), timesFrom(1, 10)], 80],
  ["there is less than the excess", [timesFrom(1, 10)], 80],
  ["most of history is in excess", [timesFrom(1_001, 1_200), timesFrom(1, 100)], 940],
  [
    "a hundred streams are equally busy",
    Array.from({ length: 100 }, () => timesFrom(1, 100)),
    1_000,
  ],
])("the horizon when %s", async ([, streams, excess]) => {
  expect(await errorsOfCut(streams, excess)).toEqual(NO_ERRORS);
});

test("the horizon frees the excess and little more, whatever the traffic", async () => {
  const times = fc
    .array(fc.integer({ min: 1, max: 500 }), { maxLength: 200, size: "max" })
    .map((unsorted) => unsorted.toSorted((a, b) => a - b));
  await fc.assert(
    fc.asyncProperty(fc.array(times), fc.nat(1_000), async (streams, excess) => {
      expect(await errorsOfCut(streams, excess)).toEqual(NO_ERRORS);
    }),
    RUNS,
  );
});

test("the horizon is a message's time, although a stream's last messages are gone", async () => {
  const holding = { ...holdingOf(timesFrom(1, 90)), to: 100 };
  expect(await horizonFor([holding], holding.bytes)).toBe(90);
});

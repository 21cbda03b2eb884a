import { expect, test } from "vitest";
import { isFarAhead, nextTickToStore, tickAfterEdit } from "./timing.ts";

const every = (seconds) => ({ pattern: `*/${seconds} * * * * *`, timezone: "UTC" });
const at = (seconds) => Date.UTC(2026, 0) + seconds * 1_000;

test.each([
  ["is on time", 0, 10, 10],
  ["is late, but not by a minute", 0, 69, 10],
  ["is stored", 10, 10.1, 20],
  ["is stored, as are later ones", 30, 45, 40],
  ["is over a minute late", 0, 95, 40],
  ["comes again, as the clock was set back", 50, 10, 60],
])("the tick at 10 s %s", (_case, lastStored, now, owed) => {
  expect(nextTickToStore(every(10), at(10), at(lastStored), at(now))).toBe(at(owed));
});

test.each([
  ["keeps a due tick that the new schedule has", 5, 10.1, 10],
  ["drops a due tick that the new schedule lacks", 4, 10.1, 12],
  ["brings the next tick forward, but not into the past", 2, 4.5, 6],
  ["puts the next tick off", 30, 4.5, 30],
])("an edit %s", (_case, seconds, now, next) => {
  expect(tickAfterEdit(every(seconds), at(10), at(now))).toBe(at(next));
});

test.each([
  [-3_600, false],
  [60, false],
  [61, true],
])("whether a time %i s from now is too far ahead to wait for is %s", (seconds, isFar) => {
  expect(isFarAhead(at(seconds), at(0))).toBe(isFar);
});

import { expect, test } from "vitest";
import { decideOverflow } from "./decide-overflow.ts";

const EARLIER = { backlog: 0, added: 0, ageMs: 10, isCurrent: false };
const CURRENT = { ...EARLIER, isCurrent: true };

test.each([
  ["nothing has been read", 10, undefined, "read"],
  ["there is room", 10, EARLIER, "store"],
  ["one place is left", 10, { ...EARLIER, backlog: 4, added: 5 }, "store"],
  ["its own copies may have filled it", 10, { ...EARLIER, backlog: 4, added: 6 }, "read"],
  ["copies may be counted twice", 10, { ...CURRENT, backlog: 9, added: 9 }, "read"],
  ["it was full before the event came", 10, { ...EARLIER, backlog: 10 }, "read"],
  ["it is full", 10, { ...CURRENT, backlog: 10 }, "overflow"],
  ["the cap was lowered", 1, { ...CURRENT, backlog: 10 }, "overflow"],
  ["the reading is old", 10, { ...EARLIER, ageMs: 1_001 }, "read"],
  ["the reading was slow to come", 10, { ...CURRENT, ageMs: 5_000 }, "store"],
  ["a reading has served 99 copies", 10_000, { ...EARLIER, added: 99 }, "store"],
  ["a reading has served 100 copies", 10_000, { ...EARLIER, added: 100 }, "read"],
])("%s", (_case, maxBacklog, estimate, decision) => {
  expect(decideOverflow(maxBacklog, estimate)).toBe(decision);
});

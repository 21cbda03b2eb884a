import { UnavailableError } from "@millrace/store";
import { expect, test, vi } from "vitest";
import { isInDoubt } from "../failure/retry-schedule.ts";
import { AttemptCounter } from "../recording/attempt-counter.ts";
import { claimEnd, decideStart } from "./repeats.ts";

function storeWith(decided: Record<string, string> = {}) {
  const decisions = {
    outcomeOf: async (id: string) => decided[id],
    decide: async (id: string, proposal: string) => (decided[id] ??= proposal),
  };
  return { decided, decisions, resources: { restoredAtMs: 0 } };
}

const FOR_EACH = { kind: "forEach", call: { kind: "route", undo: {} } };
const attemptOf = (isRepeat: boolean, action: object = FOR_EACH, stored = {}) => ({
  message: { ownKey: "key", idempotencyKey: "key", isRedelivered: isRepeat, ...stored },
  policy: { action },
  isInDoubt: isRepeat,
  isOutdated: () => false,
});
const [FIRST, REPEAT] = [attemptOf(false), attemptOf(true)];

test("once a repeat has begun, only a repeat may acknowledge, also after the undo is decided", async () => {
  const store = storeWith();
  expect(await decideStart(store, REPEAT)).toBe("call");
  store.decided.key = "undo";

  expect(await claimEnd(store, FIRST)).toBe(false);
  expect(await decideStart(store, REPEAT)).toBe("call");
  expect(await claimEnd(store, REPEAT)).toBe(true);
});

test("an end stops the repeats of that one stored message, and counts for nothing after a restore", async () => {
  const store = storeWith();
  expect(await claimEnd(store, FIRST)).toBe(true);

  expect(await decideStart(store, REPEAT)).toBe("alreadyEnded");
  expect(await decideStart(store, attemptOf(true, FOR_EACH, { sequence: 2 }))).toBe("call");
  expect(await decideStart(store, attemptOf(true, FOR_EACH, { storedAtMs: 2 }))).toBe("call");
  store.resources.restoredAtMs = 1;
  expect(await decideStart(store, REPEAT)).toBe("call");
});

test("a repeat that finds the undo decided yields, and does not hold up the first delivery", async () => {
  const store = storeWith({ key: "undo" });

  expect(await decideStart(store, REPEAT)).toBe("yieldToUndo");
  expect(await claimEnd(store, FIRST)).toBe(true);
});

test.for([
  { step: "one call", action: FOR_EACH.call },
  { step: "a forEach with no undo", action: { ...FOR_EACH, call: { kind: "route" } } },
])("$step stores no decision", async ({ action }) => {
  const store = storeWith();

  expect(await decideStart(store, attemptOf(true, action))).toBe("call");
  expect(await claimEnd(store, attemptOf(false, action))).toBe(true);
  expect(store.decided).toEqual({});
});

test("a claim waits out an outage, unless the delivery is outdated", async () => {
  const store = storeWith();
  const away = new UnavailableError("no answer");
  vi.spyOn(store.decisions, "decide").mockRejectedValueOnce(away).mockRejectedValueOnce(away);

  expect(await claimEnd(store, { ...FIRST, isOutdated: () => true })).toBe(false);
  expect(await claimEnd(store, FIRST)).toBe(true);
});

test("an ordered event that may not be acknowledged is in doubt, although it is not redelivered", () => {
  const message = { count: 2, retry: { attempts: 1, knownUpTo: 2 } };

  new AttemptCounter().markInDoubt(message);

  expect([isInDoubt(message), message.retry.attempts]).toEqual([true, 1]);
});

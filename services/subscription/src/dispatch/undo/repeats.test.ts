import { UnavailableError } from "@millrace/store";
import { expect, test } from "vitest";
import { isInDoubt } from "../failure/retry-schedule.ts";
import { AttemptCounter } from "../recording/attempt-counter.ts";
import { decideStart, mayAcknowledge } from "./repeats.ts";

function storeWith(decided: Record<string, string> = {}, isHeldForBackup = false) {
  const decisions = {
    outcomeOf: async (id: string) => decided[id],
    decide: async (id: string, proposal: string) => (decided[id] ??= proposal),
  };
  return { decided, decisions, holds: { isHeldForBackup } };
}

const FOR_EACH = { kind: "forEach", call: { kind: "route", undo: {} } };
const attemptOf = (isRepeat: boolean, action: object = FOR_EACH, sequence = 1) => ({
  message: { ownKey: "key", idempotencyKey: "key", sequence, isRedelivered: isRepeat },
  policy: { action },
  isInDoubt: isRepeat,
});
const [FIRST, REPEAT] = [attemptOf(false), attemptOf(true)];

test("once a repeat has begun, only a repeat may acknowledge, also after the undo is decided", async () => {
  const store = storeWith();
  expect(await decideStart(store, REPEAT)).toBe("call");
  store.decided.key = "undo";

  expect(await mayAcknowledge(store, FIRST)).toBe(false);
  expect(await decideStart(store, REPEAT)).toBe("call");
  expect(await mayAcknowledge(store, REPEAT)).toBe(true);
});

test("a repeat makes no call after the first delivery has ended, but that of another copy does", async () => {
  const store = storeWith();
  expect(await mayAcknowledge(store, FIRST)).toBe(true);

  expect(await decideStart(store, REPEAT)).toBe("alreadyEnded");
  expect(await decideStart(store, attemptOf(true, FOR_EACH, 2))).toBe("call");
});

test("a repeat that finds the undo decided yields, and does not hold up the first delivery", async () => {
  const store = storeWith({ key: "undo" });

  expect(await decideStart(store, REPEAT)).toBe("yieldToUndo");
  expect(await mayAcknowledge(store, FIRST)).toBe(true);
});

test.for([
  { step: "one call", action: FOR_EACH.call },
  { step: "a forEach with no undo", action: { ...FOR_EACH, call: { kind: "route" } } },
])("$step stores no decision", async ({ action }) => {
  const store = storeWith();

  expect(await decideStart(store, attemptOf(true, action))).toBe("call");
  expect(await mayAcknowledge(store, attemptOf(false, action))).toBe(true);
  expect(store.decided).toEqual({});
});

test("the event is left for a repeat during a backup, and while NATS is away", async () => {
  const held = storeWith({}, true);
  const away = storeWith();
  away.decisions.decide = () => Promise.reject(new UnavailableError("no answer"));

  expect(await mayAcknowledge(held, FIRST)).toBe(false);
  expect(held.decided).toEqual({});
  expect(await mayAcknowledge(away, FIRST)).toBe(false);
});

test("an ordered event that may not be acknowledged is in doubt, although it is not redelivered", () => {
  const message = { count: 2, retry: { attempts: 1, knownUpTo: 2 } };

  new AttemptCounter().markInDoubt(message);

  expect([isInDoubt(message), message.retry.attempts]).toEqual([true, 1]);
});

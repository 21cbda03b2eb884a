import type { AttemptReport, DeliveryReport } from "@millrace/api";
import { expect, test } from "vitest";
import { attempt, delivery, retryAt } from "./history.fixtures.ts";
import { attemptState, deliveryState, rowNote, statusText } from "./run-wording.ts";

test.each<[Partial<AttemptReport>, string]>([
  [{ outcome: "delivered", code: 202 }, "Answered 202"],
  [{ outcome: "skipped" }, "Skipped"],
  [{ outcome: "stopped", code: 204 }, "Answered 204, no reply"],
  [{ outcome: "retried", reason: "status", code: 503 }, "Answered 503"],
  [{ outcome: "retried", reason: "timeout" }, "Timed out"],
  [{ outcome: "dead", reason: "reply", code: 200 }, "Bad reply"],
  [{ outcome: "dead", reason: "cancelled", code: 499 }, "Cancelled"],
  [{ outcome: "dead", reason: "overflow", code: 429 }, "Backlog full"],
])("the attempt %j is %s", (report, label) => {
  expect(attemptState(attempt(0, report)).label).toBe(label);
});

const deadOf = (last: Partial<AttemptReport>) =>
  ({ state: "dead", attempts: [attempt(0, { outcome: "dead", ...last })] }) as const;

test.each<[Partial<DeliveryReport>, string, string | undefined, string | undefined]>([
  [{}, "Delivered", undefined, undefined],
  [{ matched: ["a", "b"] }, "Routed", "to 2 Triggers", undefined],
  [{ matched: [] }, "No match", undefined, undefined],
  [{ state: "waiting" }, "Waiting", undefined, "It waits for its turn."],
  [
    { state: "retrying", retry: retryAt(124_200) },
    "Retrying",
    "due in 2m 5s",
    "It waits for a retry: attempt 2 is due in 2m 5s.",
  ],
  [
    { state: "retrying", retry: retryAt(-1) },
    "Retrying",
    "due now",
    "It waits for a retry: attempt 2 is due now.",
  ],
  [
    { state: "retrying", retry: retryAt(1), isPaused: true },
    "Paused",
    undefined,
    "It is paused here, and waits to be resumed.",
  ],
  [deadOf({ number: 3 }), "Dead", "3 attempts", "It became a dead letter after 3 attempts."],
  [
    deadOf({ number: 0, reason: "cancelled" }),
    "Cancelled",
    undefined,
    "It was cancelled while it waited.",
  ],
  [
    deadOf({ number: 0, reason: "overflow" }),
    "Dead",
    undefined,
    "The Trigger's backlog was full, so no call was made.",
  ],
])("the wording of delivery %#", (report, label, note, status) => {
  const given = delivery(report);
  expect(deliveryState(given).label).toBe(label);
  expect(rowNote(given, 0)).toBe(note);
  expect(statusText(given, 0)).toBe(status);
});

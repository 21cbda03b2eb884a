import type { AttemptReport, DeliveryReport, Timeline } from "@millrace/api";
import { afterAll, expect, test, vi } from "vitest";
import { timelineJson } from "./run-json.ts";
import { timelineText } from "./timeline-text.ts";

vi.stubEnv("TZ", "UTC");
afterAll(() => void vi.unstubAllEnvs());

const at = (seconds: number) => new Date(Date.UTC(2026, 2, 1, 14, 30, seconds)).toISOString();
const eventOf = (id: string, data: string) =>
  `{"specversion":"1.0","id":${JSON.stringify(id)},"source":"s","type":"order","data":${data}}`;
const ORDER = eventOf("e1", '{"n":9007199254740993}');
const ORDERS = { kind: "Sequence", namespace: "default", name: "orders" } as const;

const attempt = (more: Partial<AttemptReport> = {}): AttemptReport => ({
  number: 1,
  time: at(1),
  durationMs: 12,
  outcome: "delivered",
  ...more,
});

const delivery = (more: Partial<DeliveryReport> = {}): DeliveryReport => ({
  namespace: "default",
  kind: "Subscription",
  subscription: "orders-0",
  flow: "sequence/orders",
  step: "charge",
  via: "passedOn",
  stored: at(0),
  eventJson: ORDER,
  state: "delivered",
  isPaused: false,
  attempts: [],
  target: { ...ORDERS, step: "charge" },
  ...more,
});

const timelineOf = (...deliveries: DeliveryReport[]): Timeline => ({
  run: "r1",
  state: "running",
  started: at(0),
  now: at(20),
  entry: ORDERS,
  eventJson: ORDER,
  deliveries,
  omitted: 0,
});

const textOf = (...deliveries: DeliveryReport[]) =>
  timelineText(timelineOf(...deliveries), Number.POSITIVE_INFINITY).replaceAll(/ +/g, " ");

const retry = { attempts: 2, lastError: "503", nextAttempt: at(50) };
const failed = { outcome: "retried", reason: "status", code: 503 } as const;

test.for<[Partial<AttemptReport>, string]>([
  [{ code: 202 }, "12ms 202\n"],
  [{ durationMs: 0 }, "<1ms done\n"],
  [{ outcome: "skipped" }, "12ms skipped, with no call"],
  [{ outcome: "stopped", code: 202 }, "202, with no event for the next step"],
  [{ ...failed, response: "too\n  busy\u001b[2J" }, String.raw`503 too busy\u001b[2J`],
  [{ ...failed, response: "x".repeat(500) }, `503 ${"x".repeat(99)}…\n`],
  [
    { outcome: "dead", reason: "network", response: "dispatch error: reset" },
    "12ms network: reset",
  ],
  [{ outcome: "dead", reason: "timeout" }, "12ms timeout\n"],
  [
    { number: 0, outcome: "dead", reason: "cancelled", code: 499 },
    "given up 14:30:01.000 cancelled",
  ],
])("the attempt %j reads %j", ([more, text]) => {
  expect(textOf(delivery({ attempts: [attempt(more)] }))).toContain(text);
});

test.for<[Partial<DeliveryReport>, fact: string, command: string]>([
  [{}, "delivered", "resend sequence/orders --step charge --run r1"],
  [{ state: "waiting" }, "waits for its turn, 20s so far", "describe"],
  [{ state: "inProgress" }, "waits for a call to end", "cancel"],
  [{ state: "retrying", retry }, "waits for attempt 3 at 14:30:50, in 30s", "retry"],
  [{ state: "retrying", retry, isPaused: true }, "waits for a pause to end", "describe"],
  [{ state: "dead", deadLetter: { id: "7", state: "stored" } }, "letter 7", "dead replay --id 7"],
])("the delivery %j says %j, and suggests %j", ([more, fact, command]) => {
  const text = textOf(delivery(more));

  expect(text).toContain(fact);
  expect(text).toContain(`millrace ${command}`);
});

test.for<[Partial<DeliveryReport>, string]>([
  [{ state: "dead", deadLetter: { id: "7", state: "replayed" } }, "dead, then replayed"],
  [{ state: "dead", deadLetter: { id: "7", state: "gone" } }, "purged or has expired"],
  [{ eventJson: undefined }, "input no longer kept"],
  [{ state: "finished" }, "no record of them is kept"],
  [{ matched: ["a", "b"], target: undefined }, "matched trigger/a, trigger/b"],
  [{ matched: [], target: undefined }, "matched no Trigger"],
])("the delivery %j says %j, and suggests nothing", ([more, fact]) => {
  const text = textOf(delivery(more));

  expect(text).toContain(fact);
  expect(text).not.toContain("millrace");
});

test("an input is shown only where it changes, with its digits and as text", () => {
  const inputs = [ORDER, ORDER, eventOf("e1", "[2]"), eventOf("\u202e", "[2]")];

  const text = textOf(...inputs.map((eventJson) => delivery({ eventJson })));

  expect(text.match(/\b(event|data) .*/g)).toEqual([
    "event id=e1 type=order",
    'data {"n":9007199254740993}',
    "data [2]",
    String.raw`event id=\u202e type=order`,
  ]);
});

test("JSON has the attempts in time order, each with a code and a step", () => {
  const cancelled = attempt({ number: 0, outcome: "dead" });
  const json = timelineJson(
    timelineOf(
      delivery({ attempts: [attempt(failed), attempt({ time: at(9), code: 200 }), cancelled] }),
      delivery({ step: undefined, eventJson: undefined, attempts: [attempt({ time: at(5) })] }),
    ),
  );

  expect(JSON.parse(json)).toMatchObject({
    attempts: [
      { step: "charge", time: at(1), code: 503, outcome: "retried" },
      { step: null, time: at(5), code: null },
      { step: "charge", time: at(9), code: 200 },
    ],
    deliveries: [{ event: { id: "e1" } }, { event: null }],
  });
  expect(json.match(/9007199254740993/g)).toHaveLength(2);
});

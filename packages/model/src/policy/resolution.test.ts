import { expect, test } from "vitest";
import { sameName } from "../resource/catalog.ts";
import { nameOf } from "../resource/resource.ts";
import { DEFAULT_SETTINGS } from "../settings.ts";
import { resolveSubscription } from "./resolution.ts";

function stored(kind, name, spec = {}, metadata = {}) {
  return {
    kind,
    metadata: { name, namespace: "shop", uid: `${name}-uid`, generation: 1, ...metadata },
    spec,
  };
}

function resolve(spec, channelSpec = {}) {
  const resources = [
    stored("Channel", "events", channelSpec),
    stored("Endpoint", "charge", { url: "http://127.0.0.1:9/api/charges" }),
    stored("Endpoint", "far", { url: "http://127.0.0.1:8" }, { namespace: "other" }),
    stored("Sequence", "orders"),
    stored("Sequence", "leaving", {}, { deletionTimestamp: "2030-01-01T00:00:00Z" }),
  ];
  const catalog = {
    settings: DEFAULT_SETTINGS,
    edition: {},
    get: (name) => resources.find((each) => sameName(nameOf(each), name)),
  };
  const subscriber = { uri: "http://127.0.0.1:1" };
  const subscription = stored("Subscription", "s", {
    channel: { name: "events" },
    subscriber,
    ...spec,
  });
  return resolveSubscription(subscription as never, catalog as never);
}

test.each([
  [{ ref: { name: "charge" } }, "http://127.0.0.1:9/api/charges"],
  [{ ref: { kind: "Service", name: "far", namespace: "other" } }, "http://127.0.0.1:8"],
  [{ ref: { name: "charge" }, uri: "/x" }, "http://127.0.0.1:9/x"],
  [{ ref: { name: "charge" }, uri: "x?y" }, "http://127.0.0.1:9/api/x?y"],
  [{ uri: "http://charge.shop.svc" }, "http://127.0.0.1:9/api/charges"],
  [{ uri: "http://charge.shop.svc.cluster.local/x" }, "http://127.0.0.1:9/x"],
  [{ uri: "http://charge.shop.svc//elsewhere/x" }, "http://127.0.0.1:9//elsewhere/x"],
  [{ uri: "http://unknown.shop.svc/x" }, "http://unknown.shop.svc/x"],
])("%j is called at %s", (subscriber, url) => {
  expect(resolve({ subscriber }).subscriber).toEqual({ kind: "http", url });
});

test.each([
  [{ subscriber: { ref: { name: "far" } } }, "SubscriberResolveFailed", "kind: Endpoint"],
  [
    { reply: { ref: { kind: "Sequence", name: "leaving" } } },
    "ReplyResolveFailed",
    "sequence/leaving",
  ],
  [{ delivery: { deadLetterSink: { ref: { name: "x" } } } }, "DeadLetterSinkResolveFailed", '"x"'],
])("%j holds events", (spec, reason, hint) => {
  expect(resolve(spec).action).toEqual({
    kind: "hold",
    reason,
    message: expect.stringContaining(hint),
  });
});

test("inputs list what was found, and what was looked for in vain", () => {
  const spec = {
    subscriber: { uri: "http://later.shop.svc" },
    reply: { ref: { kind: "Sequence", name: "orders" } },
  };

  expect(resolve(spec).inputs).toEqual([
    { kind: "Channel", namespace: "shop", name: "events", uid: "events-uid", generation: 1 },
    { kind: "Endpoint", namespace: "shop", name: "later" },
    { kind: "Sequence", namespace: "shop", name: "orders", uid: "orders-uid", generation: 1 },
  ]);
});

const ours = { uri: "http://127.0.0.1:2" };
const theirs = { uri: "http://127.0.0.1:3" };

test.each([
  ["no delivery inherits it all", undefined, { retry: 5, deadLetterSink: theirs }],
  ["an empty one keeps only the sink", {}, { retry: 0, deadLetterSink: theirs }],
  [
    "a sink alone cancels the retries",
    { deadLetterSink: ours },
    { retry: 0, deadLetterSink: ours },
  ],
  ["a long first wait lifts the default cap", { backoffDelay: "1h" }, { backoffMax: "1h" }],
  ["a cap that is set stays", { backoffDelay: "1h", backoffMax: "1s" }, { backoffMax: "1s" }],
])("under a Channel's policy, %s", (_title, delivery, outcome) => {
  const channelSpec = { delivery: { retry: 5, deadLetterSink: theirs } };
  expect(resolve({ delivery }, channelSpec).delivery).toMatchObject(outcome);
});

const [HERE, GONE] = ["charge", "gone"].map((name) => ({ ref: { name } }));
const undoAt = (destination: object) => ({ ...destination, request: {} });
const parallelOf = (call: object) => ({
  subscriber: {},
  task: {
    kind: "parallel",
    calls: [
      { name: "a", ...HERE },
      { name: "b", ...call },
    ],
  },
});

test.each([
  ["an undo's Endpoint", { undo: undoAt(GONE) }, "Endpoint", /^undo of .*"gone"/s],
  ["a parallel call's Endpoint", parallelOf(GONE), "Endpoint", /^call b: .*"gone"/s],
  [
    "the Endpoint of a parallel call's undo",
    parallelOf({ ...HERE, undo: undoAt(GONE) }),
    "Endpoint",
    /^undo of \/b: .*"gone"/s,
  ],
  [
    "a waitFor's Broker",
    { subscriber: {}, task: { kind: "waitFor", broker: "gone", key: "id", timeout: "1h" } },
    "Broker",
    /^waitFor: broker\/gone does not exist/,
  ],
])("events are held until %s is applied", (_title, spec, kind, message) => {
  const { action, inputs } = resolve(spec);

  expect(action).toMatchObject({ kind: "hold", message: expect.stringMatching(message) });
  expect(inputs).toContainEqual({ kind, namespace: "shop", name: "gone" });
});

test("an undo takes its call's destination, retries and timeout, and not its statuses or limits", () => {
  const delivery = { retry: 3, timeout: "5s", rateLimit: 1, statuses: { succeed: [409] } };
  const undo = { request: {}, delivery: { retry: 9 } };

  const { action } = resolve({ subscriber: HERE, delivery, undo });

  expect(action.undo.destination).toEqual(HERE);
  expect(action.undo.delivery).toEqual({ retry: 9, timeout: "5s" });
});

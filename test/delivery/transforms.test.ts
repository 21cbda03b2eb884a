import { expect } from "vitest";
import { bodiesOf, json, sendData } from "../harness/api.ts";
import {
  at,
  broker,
  echo,
  endpoint,
  eventTransform,
  ofType,
  ref,
  sequence,
  test,
  trigger,
  webhookSource,
} from "../harness/index.ts";
import { postWebhook, STORED } from "../harness/webhooks.ts";

const via = (name: string) => ref("EventTransform", name);
const making = (type: string, data = "data", more = "") =>
  `{ "specversion": "1.0", "id": id, "source": "made", "type": "${type}", ${more} "data": ${data} }`;

test("with no sink, the new event is the reply, and inherits nothing", async ({
  user,
  service,
}) => {
  const end = await service();
  await user.apply(
    broker("b"),
    eventTransform("t", making("made", '{ "order": data.id }', '"region": data.region,')),
    trigger("in", "b", via("t"), ofType("test.event")),
    trigger("out", "b", at(end), ofType("made")),
  );

  await sendData(user, "broker/b", "a", '{"id": 9007199254740993, "region": "north"}', {
    "ce-subject": "old",
  });
  await user.drained("broker/b");

  expect(bodiesOf(end)).toEqual(['{"order":9007199254740993}']);
  expect(end.calls[0].headers).toMatchObject({
    "ce-id": "a",
    "ce-region": "north",
    "content-type": "application/json",
  });
  expect(end.calls[0].headers["ce-subject"]).toBeUndefined();
});

test("the sink's answer is passed on, transformed or discarded", async ({ user, service }) => {
  const [sink, end] = [
    await service((call) => echo(call, { "ce-type": "answered" })),
    await service(),
  ];
  const replies = {
    passed: undefined,
    changed: { jsonata: { expression: making("changed", '{ "was": type }') } },
    discarded: { discard: true },
  };
  for (const [name, reply] of Object.entries(replies)) {
    await user.apply(
      eventTransform(name, making("asked"), { sink: at(sink), reply }),
      sequence(name, [via(name), at(end)]),
    );
    await user.send(`sequence/${name}`, name);
    await user.drained(`sequence/${name}`);
  }

  expect(sink.calls.map(({ headers }) => headers["ce-type"])).toEqual(["asked", "asked", "asked"]);
  expect(end.calls.map(({ headers }) => headers["ce-type"])).toEqual(["answered", "changed"]);
  expect(bodiesOf(end)).toEqual(['{"id":"passed"}', '{"was":"answered"}']);
});

test("a value with no specversion is sent as plain JSON, under the step's policy", async ({
  user,
  service,
}) => {
  const api = await service(({ attempt }) => (attempt === 1 ? 503 : json({ order: { id: "o1" } })));
  const end = await service();
  const reply = {
    jsonata: { expression: making("ordered", "order").replace('"id": id', '"id": order.id') },
  };
  await user.apply(
    endpoint("api", api, { headers: { "X-Shop": "north" } }),
    eventTransform("t", '{ "text": id }', { sink: { ref: "api" }, reply }),
    sequence("flow", [{ ...via("t"), delivery: { retry: 1, backoffDelay: "1ms" } }, at(end)]),
  );

  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");

  expect(bodiesOf(api)).toEqual(['{"text":"a"}', '{"text":"a"}']);
  expect(api.calls[0].headers).toMatchObject({
    "content-type": "application/json",
    "x-shop": "north",
  });
  expect(api.calls[0].headers["ce-id"]).toBeUndefined();
  expect([end.ids, bodiesOf(end)]).toEqual([["o1"], ['{"id":"o1"}']]);
});

test("a flow that a value with no specversion has ended says so", async ({ user, service }) => {
  await user.apply(
    eventTransform("t", '{ "id": id }'),
    sequence("flow", [via("t"), at(await service())]),
  );

  await user.send("sequence/flow", "a");

  await expect
    .poll(async () => (await user.get("Sequence", "flow")).status.stopped?.lastUnplannedCause)
    .toContain('eventtransform/t had no "specversion"');
  expect(JSON.stringify(await user.must(["get", "sequence/flow"]))).toContain("specversion");
});

test("a ref that lacks a transform's kind is told of it", async ({ user }) => {
  const message = async () => (await user.ready("Sequence", "flow"))?.message;
  await user.store(sequence("flow", [{ ref: "t" }]));
  await expect.poll(message).toContain('no Endpoint says where "t" is');

  await user.apply(eventTransform("t", "$"));

  await expect.poll(message).toContain("write ref: { kind: EventTransform, name: t }");
});

test("a transform can be a reply or a dead-letter sink, and feed another", async ({
  user,
  service,
}) => {
  const [step, end] = [
    await service((call) => (call.id === "good" ? echo(call) : 400)),
    await service(),
  ];
  await user.apply(
    eventTransform("last", '{ "text": "Saw " & note }', { sink: at(end) }),
    eventTransform("first", '{ "note": id & " " & (knativeerrorcode ?? "pass") }', {
      sink: via("last"),
    }),
    sequence("flow", [at(step)], {
      reply: via("first"),
      delivery: { deadLetterSink: via("first") },
    }),
  );

  await user.send("sequence/flow", "good", "bad");

  await expect
    .poll(() => bodiesOf(end).toSorted())
    .toEqual(['{"text":"Saw bad 400"}', '{"text":"Saw good pass"}']);
});

test("a reply goes on through its transform, although a pause came during the call", async ({
  user,
  service,
}) => {
  const step = await service(async (call) => {
    await user.must(["pause", "sequence/flow"]);
    return echo(call);
  });
  const end = await service();
  await user.apply(
    eventTransform("t", making("made"), { sink: at(end) }),
    sequence("flow", [{ ...at(step), delivery: { timeout: "1m" } }], { reply: via("t") }),
  );

  await user.send("sequence/flow", "a");

  await expect.poll(() => end.ids).toEqual(["a"]);
  expect(step.ids).toEqual(["a"]);
});

test("where a transform's answer would go nowhere, it needs a sink", async ({ user, service }) => {
  const [step, end] = [await service(), await service()];
  const delivery = { deadLetterSink: via("last") };
  const users = [
    sequence("replying", [at(step)], { reply: via("last") }),
    sequence("chained", [at(step)], { reply: via("first") }),
    sequence("failing", [{ ...at(step), delivery }]),
    trigger("inheriting", "b", at(step)),
    webhookSource("hook", via("last")),
  ];
  await user.apply(
    eventTransform("last", making("made")),
    eventTransform("first", "$", { sink: via("last") }),
  );

  await user.store(broker("b", { delivery }), ...users);
  for (const { kind, metadata } of users) {
    await expect
      .poll(async () => (await user.ready(kind, metadata.name))?.message)
      .toContain("eventtransform/last makes would be discarded; give the transform a sink");
  }
  await expect.poll(() => postWebhook(user, "hook")).toEqual(STORED);

  await user.apply(eventTransform("last", making("made"), { sink: at(end) }), ...users);
  await expect.poll(() => end.calls).toHaveLength(1);
});

test.for([
  ["nothing", undefined, 'it has no value; the event has no "nothing"'],
  [
    '{ "specversion": "1.0", "id": id }',
    undefined,
    'is no valid event: attribute "source" is required',
  ],
  ['{ "text": id }', ref("Broker", "b"), 'has no "specversion", and broker/b takes only events'],
] as const)(
  "the expression %s makes a dead letter",
  async ([expression, sink, cause], { user }) => {
    await user.apply(
      broker("b"),
      eventTransform("t", expression, { sink }),
      sequence("flow", [via("t")]),
    );

    await user.send("sequence/flow", "a");
    await user.drained("sequence/flow");

    const [letter] = await user.deadLetters();
    expect(letter).toMatchObject({
      reason: "expression",
      code: 422,
      response: expect.stringContaining(cause),
    });
    expect(letter.response).toMatch(/^jsonata.expression of eventtransform\/t: /);
  },
);

test("a flow is Ready only once its transform, and that one's sink, are in effect", async ({
  user,
  service,
}) => {
  const [first, second] = [await service(), await service()];
  const message = async (kind, name) => (await user.ready(kind, name)).message;
  await user.store(sequence("flow", [via("t")]));
  await expect.poll(() => message("Sequence", "flow")).toContain("eventtransform/t does not exist");
  await user.store(eventTransform("t", "$", { sink: via("t") }));
  await expect
    .poll(() => message("Sequence", "flow"))
    .toContain("EventTransforms follow each other");
  await user.store(eventTransform("t", "$", { sink: { ref: "api" } }));
  expect(await message("EventTransform", "t")).toContain('no Endpoint says where "api" is');

  await user.apply(endpoint("api", first), sequence("flow", [via("t")]));
  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");
  await user.apply(endpoint("api", second));
  await user.send("sequence/flow", "b");
  await user.drained("sequence/flow");
  await user.apply(
    eventTransform("t", '$merge([$, { "id": "edited" }])', { sink: { ref: "api" } }),
  );
  await user.send("sequence/flow", "c");
  await user.drained("sequence/flow");

  expect([first.ids, second.ids]).toEqual([["a"], ["b", "edited"]]);
});

test("a ref to a transform that does not exist goes to an Endpoint of that name", async ({
  user,
  service,
}) => {
  const own = await service();
  await user.apply(endpoint("t", own), sequence("flow", [{ ...via("t"), uri: "/run" }]));

  await user.send("sequence/flow", "a");

  await expect.poll(() => own.calls).toMatchObject([{ id: "a", path: "/run" }]);
});

test("such an Endpoint can also be a reply", async ({ user, service }) => {
  const [step, own] = [await service((call) => echo(call)), await service()];
  await user.apply(endpoint("t", own), sequence("flow", [at(step)], { reply: via("t") }));

  await user.send("sequence/flow", "a");

  await expect.poll(() => own.ids).toEqual(["a"]);
});

import { expect } from "vitest";
import {
  attributesOf,
  BATCH,
  base64,
  eventIdsOf,
  jsonEvent,
  STRUCTURED,
  sendMany,
  settled,
  withHeaders,
} from "../harness/events.ts";
import {
  type Answer,
  at,
  channel,
  echo,
  eventHeaders,
  ids,
  ref,
  replying,
  sequence,
  subscription,
  test,
} from "../harness/index.ts";

const QUICK = { backoffDelay: "10ms" };
const MIB = 1024 * 1024;
const TRACEPARENT = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

test("many large replies at once all go on, whole", async ({ user, service }) => {
  const body = Buffer.alloc(1024 * 1024, "x");
  const [large, end] = [await service((call) => ({ ...echo(call), body })), await service()];
  await user.apply(sequence("flow", [at(large), at(end)]));

  await sendMany(user, "sequence/flow", ids(40));
  await user.drained("sequence/flow");

  expect(end.calls.map((call) => call.body.equals(body))).toEqual(Array(40).fill(true));
});

test("a success that is not a 200 with an event ends the flow there", async ({ user, service }) => {
  const asEvent = { headers: eventHeaders("reply"), body: "{}" };
  const answers: Record<string, Answer> = {
    plainJson: { headers: { "content-type": "application/json" }, body: '{"ok":true}' },
    undeclaredEvent: { body: JSON.stringify(jsonEvent("reply")) },
    empty: {},
    created: { status: 201, ...asEvent },
    accepted: { status: 202, ...asEvent },
    acceptedStructured: { status: 202, headers: STRUCTURED, body: JSON.stringify(jsonEvent("r")) },
  };
  const [first, second] = [await service(({ id }) => answers[id]), await service()];
  await user.apply(sequence("flow", [at(first), at(second)]));

  await user.send("sequence/flow", ...Object.keys(answers));
  await user.drained("sequence/flow");

  expect(first.ids.toSorted()).toEqual(Object.keys(answers).toSorted());
  expect(second.ids).toEqual([]);
  expect(await user.deadLetters()).toEqual([]);
});

test("a reply that claims to be an event and is not makes a dead letter at once", async ({
  user,
  service,
}) => {
  const answers: Record<string, Answer> = {
    noId: { headers: { "ce-specversion": "1.0", "ce-source": "s", "ce-type": "t" } },
    badTime: { headers: { ...eventHeaders("reply"), "ce-time": "yesterday" } },
    notJson: { headers: STRUCTURED, body: "{" },
    batch: { headers: BATCH, body: JSON.stringify([jsonEvent("reply")]) },
  };
  const [first, second] = [await service(({ id }) => answers[id]), await service()];
  await user.apply(sequence("flow", [at(first), at(second)], { delivery: { retry: 2 } }));

  await user.send("sequence/flow", ...Object.keys(answers));
  await user.drained("sequence/flow");

  const letters = await user.deadLetters();
  const because = (cause) => ({
    reason: "reply",
    attempts: 1,
    response: expect.stringContaining(cause),
  });
  expect(Object.fromEntries(letters.map((letter) => [letter.event.id, letter]))).toMatchObject({
    noId: because('"id"'),
    badTime: because('"time"'),
    notJson: because("JSON"),
    batch: because("batch"),
  });
  expect(second.ids).toEqual([]);
});

test("a reply address that keeps failing makes a dead letter of the step's input", async ({
  user,
  service,
}) => {
  const step = await service((call) => echo(call, { "ce-type": "the.reply" }));
  const outside = await service(() => ({ status: 503, body: "busy" }));
  await user.apply(
    sequence("flow", [at(step)], { reply: at(outside), delivery: { retry: 2, ...QUICK } }),
  );

  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");

  expect([step.calls.length, outside.calls.length]).toEqual([3, 3]);
  expect(await user.deadLetters()).toMatchObject([
    {
      reason: "reply",
      code: 503,
      attempts: 3,
      event: {
        type: "test.event",
        knativeerrordest: expect.stringContaining(outside.url),
        knativeerrordata: base64("busy"),
      },
    },
  ]);
});

test("a reply at the limit goes on, and a larger one makes a dead letter", async ({
  user,
  service,
}) => {
  const binary = (bytes) => ({ headers: eventHeaders("reply"), body: Buffer.alloc(bytes) });
  const event = jsonEvent("reply", { data_base64: base64(Buffer.alloc(MIB + 1)) });
  const answers: Record<string, Answer> = {
    fits: binary(MIB),
    data: binary(MIB + 1),
    structured: { headers: STRUCTURED, body: JSON.stringify(event) },
    attributes: { headers: { ...eventHeaders("reply"), "ce-long": "x".repeat(40_000) } },
    headers: { headers: { ...eventHeaders("reply"), "ce-long": "x".repeat(200_000) } },
  };
  const [first, second] = [await service(({ id }) => answers[id]), await service()];
  await user.apply(sequence("flow", [at(first), at(second)], { delivery: { retry: 1 } }));

  await user.send("sequence/flow", ...Object.keys(answers));
  await user.drained("sequence/flow");

  const letters = await user.deadLetters();
  const over = (flag) => ({ reason: "reply", response: expect.stringContaining(flag) });
  expect(second.calls.map(({ body }) => body.length)).toEqual([MIB]);
  expect(eventIdsOf(letters)).toEqual(["attributes", "data", "headers", "structured"]);
  expect(Object.fromEntries(letters.map((letter) => [letter.event.id, letter]))).toMatchObject({
    data: over("--max-event-bytes"),
    structured: over("--max-event-bytes"),
    attributes: over("--max-attribute-bytes"),
  });
});

test("a structured reply goes on as the event that it holds", async ({ user, service }) => {
  const event = jsonEvent("reply", { subject: "größe", count: 3, data: { total: 1 } });
  const first = await service(() => ({
    headers: { "content-type": "Application/CloudEvents+JSON; charset=utf-8" },
    body: JSON.stringify(event),
  }));
  const [second, end] = [await service(replying), await service()];
  await user.apply(sequence("flow", [at(first), at(second)], { reply: at(end) }));

  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");

  for (const [call] of [second.calls, end.calls]) {
    expect(attributesOf(call)).toEqual(
      jsonEvent("reply", { subject: "gr%C3%B6%C3%9Fe", count: "3" }),
    );
    expect(call.headers["content-type"]).toBe("application/json");
    expect(call.body.toString()).toBe('{"total":1}');
  }
});

test("a reply's attributes keep their spelling, encoded or not", async ({ user, service }) => {
  const spelled = {
    "ce-raw": Buffer.from("größe €").toString("latin1"),
    "ce-encoded": "gr%c3%b6%c3%9fe",
    "ce-percent": "100% sure",
  };
  const [first, second] = [await service((call) => echo(call, spelled)), await service()];
  await user.apply(sequence("flow", [at(first), at(second)]));

  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");

  expect(second.calls).toMatchObject([{ headers: spelled }]);
});

test("equal ids are separate events: from two sources, sent twice, replied or replayed", async ({
  user,
  service,
}) => {
  const [first, second] = [await service(replying), await service(() => 500)];
  await user.apply(sequence("flow", [at(first), at(second)]));
  const sources = ["north", "north", "south"];

  for (const source of sources) {
    await user.post("sequence/flow", { ...eventHeaders("same"), "ce-source": source }, "{}");
  }
  await user.drained("sequence/flow");
  second.behaviour = () => 202;
  await user.must(["dead", "replay", "--all"]);
  await user.drained("sequence/flow");

  const sourcesOf = (calls) => calls.map(({ headers }) => headers["ce-source"]).toSorted();
  expect(sourcesOf(first.calls)).toEqual(sources);
  expect(sourcesOf(second.calls.slice(0, 3))).toEqual(sources);
  expect(sourcesOf(second.calls.slice(3))).toEqual(sources);
});

test("equal replies of two Subscriptions both reach a shared Channel", async ({
  user,
  service,
}) => {
  const [step, end] = [await service(replying), await service()];
  const reply = ref("Channel", "out");
  await user.apply(
    channel("in"),
    channel("out"),
    subscription("one", "in", at(step), { reply }),
    subscription("two", "in", at(step), { reply }),
    subscription("end", "out", at(end)),
  );

  await user.send("channel/in", "a");

  await expect.poll(() => end.ids).toEqual(["a", "a"]);
});

test("a loop of replies ends at hop 256, and a replay counts afresh", async ({ user, service }) => {
  const [step, sink] = [await service(replying), await service()];
  const more = { reply: ref("Channel", "loop"), delivery: { deadLetterSink: at(sink) } };
  await user.apply(channel("loop"), subscription("again", "loop", at(step), more));

  await user.send("channel/loop", "a");
  await expect.poll(() => sink.ids).toEqual(["a"]);

  expect(step.calls).toHaveLength(255);
  expect(attributesOf(step.calls[254])).toEqual(jsonEvent("a"));
  expect(await user.deadLetters()).toMatchObject([{ reason: "loop", event: { id: "a" } }]);

  step.behaviour = () => 202;
  await user.must(["dead", "replay", "--all"]);
  await expect.poll(() => step.calls.length).toBe(256);
});

test("a loop through a sink in the mesh ends at hop 256", async ({ user, service }) => {
  const step = await service(() => 400);
  const delivery = { deadLetterSink: ref("Channel", "loop") };
  await user.apply(channel("loop"), subscription("again", "loop", at(step), { delivery }));

  await user.send("channel/loop", "a");
  await expect.poll(() => step.calls.length).toBeGreaterThanOrEqual(255);
  await expect.poll(() => user.deadLetters()).toHaveLength(256);
  await settled(user, "channel/loop");

  const letters = await user.deadLetters();
  expect(step.calls).toHaveLength(255);
  expect(letters).toHaveLength(256);
  expect(letters.at(-1)).toMatchObject({ reason: "loop", takenBySink: false });
});

test("a message that no channel can read does not loop through a sink for ever", async ({
  user,
  service,
  nats,
}) => {
  const step = await service();
  const delivery = { deadLetterSink: ref("Channel", "loop") };
  await user.apply(channel("loop"), subscription("again", "loop", at(step), { delivery }));
  const heard = nats.subscribe(`millrace.advisory.dead.${user.namespace}.>`, { max: 3 });

  // Starting late in the count spares the test 256 letters of a mebibyte each.
  const headers = withHeaders({ ...eventHeaders("large"), "Millrace-Hops": "253" });
  await nats.request(user.subjectOf("channel/loop"), Buffer.alloc(MIB + 1), headers);
  const reasons: unknown[] = [];
  for await (const letter of heard) reasons.push(letter.headers?.get("Millrace-Reason"));

  expect(reasons).toEqual(["malformed", "malformed", "loop"]);
  await settled(user, "channel/loop");
  expect(await user.deadLetters()).toHaveLength(3);
});

test("a chain of 20 steps completes", async ({ user, service }) => {
  const step = await service((call) => ({ ...echo(call), body: String(call.body) + call.path }));
  const end = await service();
  const paths = Array.from({ length: 20 }, (_, index) => `/${index}`);
  const steps = paths.map((path) => ({ uri: step.url + path }));
  await user.apply(sequence("flow", steps, { reply: at(end) }));

  await user.post("sequence/flow", { ...eventHeaders("a"), "content-type": "text/plain" }, "start");

  await expect.poll(() => end.ids).toEqual(["a"]);
  expect(end.calls[0].body.toString()).toBe(`start${paths.join("")}`);
});

test("trace headers follow an event to the sink and through a replay, and credentials do not", async ({
  user,
  service,
}) => {
  const carried = {
    traceparent: TRACEPARENT,
    tracestate: "shop=north",
    "x-request-id": "r-1",
    "x-b3-traceid": "463ac35c9f6413ad",
    "knative-custom": "kept",
  };
  const dropped = { authorization: "Bearer made-up", cookie: "a=b", "x-other": "private" };
  const first = await service((call) => echo(call, dropped));
  const [second, sink] = [await service(() => 500), await service()];
  const delivery = { deadLetterSink: at(sink) };
  await user.apply(sequence("flow", [at(first), at(second)], { delivery }));

  await user.post("sequence/flow", { ...eventHeaders("a"), ...carried, ...dropped }, "{}");
  await expect.poll(() => sink.ids).toEqual(["a"]);
  second.behaviour = () => 202;
  await user.must(["dead", "replay", "--all"]);
  await expect.poll(() => second.ids).toEqual(["a", "a"]);

  for (const { headers } of [...first.calls, ...second.calls, ...sink.calls]) {
    expect(headers).toMatchObject(carried);
    const unwanted = (name) => name in dropped || /^(millrace|nats)-/.test(name);
    expect(Object.keys(headers).filter(unwanted)).toEqual([]);
  }
});

test("a trace header that a step sends back replaces the one that it got", async ({
  user,
  service,
}) => {
  const traceparent = TRACEPARENT.replace("b7ad", "0000");
  const [step, end] = [await service((call) => echo(call, { traceparent })), await service()];
  await user.apply(sequence("flow", [at(step)], { reply: at(end) }));

  const trace = { traceparent: TRACEPARENT, "x-request-id": "r-1" };
  await user.post("sequence/flow", { ...eventHeaders("a"), ...trace }, "{}");

  await expect.poll(() => end.calls).toMatchObject([{ headers: { ...trace, traceparent } }]);
});

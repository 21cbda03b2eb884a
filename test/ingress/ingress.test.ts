import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { findNatsServer } from "@millrace/cli/nats-server";
import { connect } from "@nats-io/transport-node";
import { CloudEvent, HTTP } from "cloudevents";
import { expect } from "vitest";
import {
  attributesOf,
  BATCH,
  base64,
  jsonEvent,
  STRUCTURED,
  settled,
  withHeaders,
} from "../harness/events.ts";
import {
  at,
  channel,
  eventHeaders,
  ids,
  replying,
  scratchFolder,
  sequence,
  startServer,
  subscription,
  test,
  User,
} from "../harness/index.ts";

const MIB = 1024 * 1024;
const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const OCTETS = "application/octet-stream";

/** `channel/in`, with one subscriber for each format. */
async function twoReaders(user, service) {
  const [binary, json] = [await service(), await service()];
  await user.apply(
    channel("in"),
    subscription("binary", "in", at(binary)),
    subscription("json", "in", at(json), { delivery: { format: "json" } }),
  );
  return { binary, json };
}

const postJson = (user, target, value, headers = STRUCTURED) =>
  user.post(target, headers, JSON.stringify(value));
const byId = ({ calls }, pick) => Object.fromEntries(calls.map((call) => [call.id, pick(call)]));
const parsed = ({ body }) => JSON.parse(body.toString());

test("binary, structured and batch mode deliver the same event", async ({ user, service }) => {
  const { binary, json } = await twoReaders(user, service);
  const event = (id) =>
    jsonEvent(id, { shop: "north", datacontenttype: "application/json", data: { total: 1 } });

  const answers = [
    await user.post("channel/in", { ...eventHeaders("e0"), "CE-Shop": "north" }, '{"total":1}'),
    await postJson(user, "channel/in", event("e1")),
    await postJson(user, "channel/in", [event("e2"), event("e3")], BATCH),
    await postJson(user, "channel/in", [], BATCH),
  ];
  await user.drained("channel/in");

  expect(answers.map(({ status }) => status)).toEqual([202, 202, 202, 202]);
  expect([binary.ids.toSorted(), json.ids.toSorted()]).toEqual([ids(4), ids(4)]);
  for (const call of binary.calls) {
    expect(attributesOf(call)).toEqual(jsonEvent(call.id, { shop: "north" }));
    expect(call.headers["content-type"]).toBe("application/json");
    expect(call.body.toString()).toBe('{"total":1}');
  }
  for (const call of json.calls) {
    expect(call.headers).toMatchObject(STRUCTURED);
    expect(parsed(call)).toEqual(event(call.id));
  }
});

test("data is not checked against its content type, and needs none", async ({ user, service }) => {
  const { binary, json } = await twoReaders(user, service);
  const untyped = (id) => {
    const { "content-type": _, ...attributes } = eventHeaders(id);
    return attributes;
  };

  await user.post("channel/in", eventHeaders("broken"), "{not json");
  await user.post("channel/in", untyped("untyped"), Buffer.from("bytes"));
  await user.post("channel/in", untyped("none"));
  await user.drained("channel/in");

  expect(byId(binary, ({ headers, body }) => [headers["content-type"], String(body)])).toEqual({
    broken: ["application/json", "{not json"],
    untyped: [undefined, "bytes"],
    none: [undefined, ""],
  });
  expect(byId(json, parsed)).toEqual({
    broken: jsonEvent("broken", {
      datacontenttype: "application/json",
      data_base64: base64("{not json"),
    }),
    untyped: jsonEvent("untyped", { data_base64: base64("bytes") }),
    none: jsonEvent("none"),
  });
});

test("an invalid event gets a 400 that names the attribute", async ({ user, service }) => {
  const { binary } = await twoReaders(user, service);
  const inBinary = (changes) => user.post("channel/in", { ...eventHeaders("a"), ...changes }, "{}");
  const inJson = (changes) => postJson(user, "channel/in", jsonEvent("a", changes));

  const refusals = [
    ['"id"', await inBinary({ "ce-id": "" })],
    ['"specversion"', await inBinary({ "ce-specversion": "2.0" })],
    ['"time"', await inBinary({ "ce-time": "2024-02-30T00:00:00Z" })],
    ['"my-ext"', await inBinary({ "ce-my-ext": "x" })],
    ['"subject"', await inBinary({ "ce-subject": "a%0Ab" })],
    ['"datacontenttype"', await inBinary({ "content-type": "nonsense" })],
    ["ce-datacontenttype", await inBinary({ "ce-datacontenttype": "text/plain" })],
    ['"source"', await inJson({ source: undefined })],
    ['"type"', await inJson({ type: 7 })],
    ['"time"', await inJson({ time: "yesterday" })],
    ['"nested"', await inJson({ nested: { a: 1 } })],
    ["data_base64", await inJson({ data: 1, data_base64: "AA==" })],
    ["JSON", await user.post("channel/in", STRUCTURED, "{")],
    ["ce-specversion", await user.post("channel/in", { "content-type": "text/plain" }, "hello")],
  ] as const;
  await user.drained("channel/in");

  for (const [named, answer] of refusals) {
    expect(answer).toMatchObject({ status: 400, text: expect.stringContaining(named) });
  }
  expect(binary.calls).toEqual([]);
});

test("one bad event refuses its whole batch", async ({ user, service }) => {
  const { binary } = await twoReaders(user, service);
  const around = (bad) =>
    postJson(user, "channel/in", [jsonEvent("a"), jsonEvent("b", bad), jsonEvent("c")], BATCH);

  const invalid = await around({ time: "yesterday" });
  const large = await around({ data: "x".repeat(MIB) });
  const long = await postJson(
    user,
    "channel/in",
    ids(1_001).map((id) => jsonEvent(id)),
    BATCH,
  );
  await user.drained("channel/in");

  expect(invalid).toMatchObject({ status: 400, text: expect.stringMatching(/\d.*"time"/) });
  expect(large).toMatchObject({ status: 413, text: expect.stringContaining("--max-event-bytes") });
  expect(long).toMatchObject({ status: 413, text: expect.stringContaining("--max-batch-events") });
  expect(binary.calls).toEqual([]);
});

test("an address that does not exist gets a 404 that names it", async ({ user }) => {
  await user.apply(channel("in"));

  for (const target of ["channel/out", "sequence/in", "parallel/in", "channel/*", "channel/IN"]) {
    expect(await user.post(target, eventHeaders("a"), "{}")).toMatchObject({
      status: 404,
      text: expect.stringContaining(target.split("/")[1]),
    });
  }
  const elsewhere = new User(user.url, "elsewhere");
  expect((await elsewhere.post("channel/in", eventHeaders("a"), "{}")).status).toBe(404);
});

test("OPTIONS allows webhooks, and any other method but POST gets a 405", async ({ user }) => {
  await user.apply(channel("in"));
  const ask = async (method) => {
    const response = await fetch(user.addressOf("channel/in"), { method });
    await response.arrayBuffer();
    return { method, status: response.status, ...Object.fromEntries(response.headers) };
  };
  const allow = "POST, OPTIONS";

  expect(await ask("OPTIONS")).toMatchObject({
    status: 200,
    allow,
    "webhook-allowed-origin": "*",
    "webhook-allowed-rate": "*",
  });
  for (const method of ["GET", "HEAD", "PUT", "PATCH", "DELETE"]) {
    expect(await ask(method)).toMatchObject({ method, status: 405, allow });
  }
});

/** Sends data just under, at and over `limit` by every way in, to a step that fails it all. */
async function checkSizes(user, service, nats, limit, setting) {
  const [step, sink] = [await service(() => 500), await service()];
  await user.apply(sequence("flow", [at(step)], { delivery: { deadLetterSink: at(sink) } }));
  const target = "sequence/flow";
  // The attributes are near their own limit, so that these are the largest events there are.
  const long = "x".repeat(32 * 1024 - 300);
  const headers = (id) => ({ ...eventHeaders(id), "content-type": OCTETS, "ce-long": long });
  const accepted = new Map<string, Buffer>();

  for (const size of [limit - 1, limit, limit + 1]) {
    const data = Buffer.alloc(size, EVERY_BYTE);
    const event = jsonEvent(`structured-${size}`, { long, data_base64: base64(data) });
    const answers = [
      await user.post(target, headers(`binary-${size}`), data),
      await postJson(user, target, event),
    ];
    await nats.request(user.subjectOf(target), data, withHeaders(headers(`nats-${size}`)));

    const refused = { status: 413, text: expect.stringContaining(setting) };
    for (const answer of answers) {
      expect(answer).toMatchObject(size > limit ? refused : { status: 202 });
    }
    if (size > limit) continue;
    for (const way of ["binary", "structured", "nats"]) accepted.set(`${way}-${size}`, data);
  }
  await settled(user, target);

  const whole = ({ calls }) =>
    calls.filter(({ id, body }) => accepted.get(id)?.equals(body)).map(({ id }) => id);
  expect(step.calls).toHaveLength(6);
  expect(whole(step).toSorted()).toEqual([...accepted.keys()].toSorted());
  expect(whole(sink).toSorted()).toEqual([...accepted.keys()].toSorted());
  const malformed = (await user.deadLetters()).filter(({ reason }) => reason === "malformed");
  expect(malformed.map(({ event }) => atob(event.data_base64).length)).toEqual([limit + 1]);

  step.behaviour = () => 202;
  await user.must(["dead", "replay", "--all"]);
  await user.drained(target);
  expect(whole(step)).toHaveLength(12);
}

test("data up to 1 MiB is delivered whole and fits in a dead letter, and more is refused", async ({
  user,
  service,
  nats,
}) => {
  await checkSizes(user, service, nats, MIB, "--max-event-bytes");
});

/** A nats-server with JetStream and otherwise its makers' defaults. */
async function startPlainNats(defer) {
  const binary = await findNatsServer({ env: process.env, say: () => {} });
  const args = ["-js", "-a", "127.0.0.1", "-p", "-1", "-sd", await scratchFolder(defer)];
  const server = spawn(binary, args, { stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(server, "close");
  defer(() => server.kill() && closed);
  return new Promise<string>((resolve, reject) => {
    createInterface(server.stderr).on("line", (line) => {
      const address = /client connections on (\S+)/.exec(line)?.[1];
      if (address) resolve(`nats://${address}`);
    });
    closed.then(() => reject(new Error("nats-server ended")), reject);
  });
}

test("under NATS's default max_payload the limit is lower, and holds as well", async ({
  defer,
  service,
}) => {
  const url = await startPlainNats(defer);
  const user = new User((await startServer(defer, ["up", "--nats", url])).url);
  const nats = await connect({ servers: url });
  defer(() => nats.close());
  await user.apply(channel("probe"));

  const { text } = await user.post("channel/probe", eventHeaders("a"), Buffer.alloc(MIB));
  const limit = Number(/limit of (\d+)/.exec(text)?.[1]);

  expect(nats.info?.max_payload).toBe(MIB);
  expect(limit).toBeGreaterThan(900 * 1024);
  await checkSizes(user, service, nats, limit, "max_payload");
});

test("a body of unknown length is refused once it passes the limit", async ({ user }) => {
  await user.apply(channel("in"));
  const body = new Blob([Buffer.alloc(2 * MIB)]).stream();
  const request = { method: "POST", headers: eventHeaders("a"), body, duplex: "half" } as const;

  const response = await fetch(user.addressOf("channel/in"), request);

  expect(response.status).toBe(413);
  expect(await response.text()).toContain("--max-event-bytes");
});

test.for(["binary", "json"])(
  "a 64-bit number keeps its digits through two steps, a sink and `dead list`, as %s",
  async (format, { user, service }) => {
    const data = '{"order":9007199254740993,"price":1.10,"far":1e400}';
    const [first, second] = [await service(replying), await service(() => 500)];
    const sink = await service();
    const delivery = { format, deadLetterSink: at(sink) };
    await user.apply(sequence("flow", [at(first), at(second)], { delivery }));
    const event = (id) => `${JSON.stringify(jsonEvent(id)).slice(0, -1)},"data":${data}}`;

    await user.post("sequence/flow", eventHeaders("binary"), data);
    await user.post("sequence/flow", STRUCTURED, event("structured"));
    await user.post("sequence/flow", BATCH, `[${event("batch")}]`);
    await settled(user, "sequence/flow");

    const body = format === "json" ? expect.stringContaining(`"data":${data}`) : data;
    for (const { calls } of [first, second, sink]) {
      expect(calls.map((call) => call.body.toString())).toEqual([body, body, body]);
    }
    expect((await user.must(["dead", "list", "-o", "json"])).split(data)).toHaveLength(4);
    expect(await user.must(["dead", "list", "-o", "yaml"])).toContain("9007199254740993");
  },
);

test("all 256 byte values survive between data_base64 and a binary body", async ({
  user,
  service,
}) => {
  const { binary, json } = await twoReaders(user, service);
  await user.apply(subscription("failing", "in", at(await service(() => 500))));
  const data_base64 = base64(EVERY_BYTE);

  await user.post("channel/in", { ...eventHeaders("body"), "content-type": OCTETS }, EVERY_BYTE);
  await postJson(user, "channel/in", jsonEvent("base64", { data_base64 }));
  await user.drained("channel/in");

  expect(binary.calls.map(({ body }) => body)).toEqual([EVERY_BYTE, EVERY_BYTE]);
  expect(json.calls.map(parsed)).toMatchObject([{ data_base64 }, { data_base64 }]);
  expect(await user.deadLetters()).toMatchObject([
    { event: { data_base64 } },
    { event: { data_base64 } },
  ]);
});

test("time keeps its spelling, and is never invented", async ({ user, service }) => {
  const { binary, json } = await twoReaders(user, service);
  await user.apply(subscription("failing", "in", at(await service(() => 500))));
  const time = "2024-02-29T23:59:59.123456789+05:30";

  await user.post("channel/in", { ...eventHeaders("header"), "ce-time": time }, "{}");
  await postJson(user, "channel/in", jsonEvent("member", { time }));
  await user.send("channel/in", "absent");
  await user.drained("channel/in");

  const times = { header: time, member: time, absent: undefined };
  const letters = await user.deadLetters();
  expect(byId(binary, ({ headers }) => headers["ce-time"])).toStrictEqual(times);
  expect(byId(json, (call) => parsed(call).time)).toStrictEqual(times);
  expect(Object.fromEntries(letters.map(({ event }) => [event.id, event.time]))).toStrictEqual(
    times,
  );
});

test.for([
  ["binary", "json"],
  ["structured", "binary"],
] as const)(
  "the cloudevents SDK produces and replies in %s mode, and reads the format %s",
  async ([mode, format], { user, service }) => {
    const write = (event) => HTTP[mode](event) as { headers: Record<string, string>; body: string };
    const read = ({ headers, body }) => HTTP.toEvent({ headers, body: String(body) }) as CloudEvent;
    const step = await service((call) => write(read(call).cloneWith({ type: "order.checked" })));
    const end = await service();
    await user.apply(sequence("flow", [at(step)], { reply: at(end), delivery: { format } }));
    const attributes = {
      id: "a",
      source: "/shops/north",
      // The SDK does not decode percent escapes, so it would misread a space in a header.
      subject: "orders/1",
      time: "2024-05-01T10:00:00.123Z",
      shop: "north",
      data: { name: "größe", lines: [1, 2] },
    };

    const { headers, body } = write(new CloudEvent({ ...attributes, type: "order.placed" }));
    expect((await user.post("sequence/flow", headers, body)).status).toBe(202);
    await user.drained("sequence/flow");

    expect(step.calls.map(read)).toMatchObject([{ ...attributes, type: "order.placed" }]);
    expect(end.calls.map(read)).toMatchObject([{ ...attributes, type: "order.checked" }]);
  },
);

test("an Idempotency-Key drops resends to one address, for each position", async ({
  user,
  service,
  nats,
}) => {
  const step = await service();
  await user.apply(sequence("flow", [at(step)]));
  const post = async (key, eventIds, target = "sequence/flow") => {
    const events = eventIds.map((id) => jsonEvent(id));
    const answer = await postJson(user, target, events, { ...BATCH, "idempotency-key": key });
    expect(answer.status).toBe(202);
  };

  await post("k", ["a", "b"]);
  await post("k", ["resent", "resent", "c"]);
  await post("k", ["d"], "channel/flow-kn-sequence-0");
  await post("k.1", ["e"]);
  await post("retry:1", ["f"]);
  await user.post("sequence/flow", { ...eventHeaders("resent"), "Idempotency-Key": "retry:1" });
  const event = JSON.stringify(jsonEvent("g"));
  await nats.request(user.subjectOf("sequence/flow"), event, withHeaders({ "Nats-Msg-Id": "n" }));
  await post("n", ["h"]);
  await user.drained("sequence/flow");

  expect(step.ids.toSorted().join("")).toBe("abcdefgh");
  for (const [key, words] of [
    ["", "empty"],
    ["k".repeat(256), "limit of 255"],
    ["größe", "ASCII"],
  ]) {
    const answer = await user.post("sequence/flow", {
      ...eventHeaders("x"),
      "idempotency-key": key,
    });
    expect(answer).toMatchObject({
      status: 400,
      text: expect.stringMatching(`Idempotency-Key.*${words}`),
    });
  }
});

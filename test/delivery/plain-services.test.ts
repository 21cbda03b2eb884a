import { jetstreamManager } from "@nats-io/jetstream";
import { Svcm } from "@nats-io/services";
import { expect } from "vitest";
import { attributesOf, jsonEvent, settled, withHeaders } from "../harness/events.ts";
import {
  at,
  channel,
  endpoint,
  eventHeaders,
  parallel,
  ref,
  replying,
  sequence,
  subscription,
  test,
} from "../harness/index.ts";

const JSON_TYPE = { "content-type": "application/json" };
const keysOf = ({ calls }) => calls.map(({ headers }) => headers["idempotency-key"]);
const bodiesOf = ({ calls }) =>
  Object.fromEntries(
    calls.map(({ id, headers, body }) => [id, `${headers["content-type"]} ${body}`]),
  );
const lettersOf = async (user) =>
  Object.fromEntries(
    (await user.deadLetters()).map(({ event, reason, code, attempts, response }) => [
      event.id,
      { reason, code, attempts, response },
    ]),
  );

test("continue passes on the event that was given, unless there is a reply", async ({
  user,
  service,
}) => {
  const first = await service((call) =>
    call.id === "replied" ? { headers: eventHeaders("reply"), body: "1" } : { body: "ignored" },
  );
  const last = await service();
  const steps = [at(first), ref("Channel", "aside"), at(last)];
  await user.apply(
    channel("aside"),
    sequence("flow", steps, { delivery: { onNoReply: "continue" } }),
  );

  await user.send("sequence/flow", "plain", "replied");
  await user.drained("sequence/flow");

  expect(bodiesOf(last)).toEqual({
    plain: 'application/json {"id":"plain"}',
    reply: "application/json 1",
  });
});

test("wrap makes the response's body the data, byte for byte", async ({ user, service }) => {
  const large = "x".repeat(200_000);
  const answers = {
    json: { headers: JSON_TYPE, body: '{"n": 9007199254740993}' },
    created: { status: 201, headers: { "content-type": "text/plain" }, body: large },
    untyped: { body: "[1]" },
    bytes: { body: "not json" },
    accepted: { status: 202, body: "queued" },
    empty: { status: 204 },
    huge: { body: "x".repeat(1024 * 1024 + 1) },
  };
  const [api, last] = [await service(({ id }) => answers[id]), await service()];
  await user.apply(sequence("flow", [{ ...at(api), delivery: { onNoReply: "wrap" } }, at(last)]));

  await user.send("sequence/flow", ...Object.keys(answers));
  await user.drained("sequence/flow");

  expect(bodiesOf(last)).toEqual({
    json: 'application/json {"n": 9007199254740993}',
    created: `text/plain ${large}`,
    untyped: "application/json [1]",
    bytes: "application/octet-stream not json",
    accepted: 'application/json {"id":"accepted"}',
    empty: 'application/json {"id":"empty"}',
  });
  expect(attributesOf(last.calls[0])).toMatchObject({ source: "test", type: "test.event" });
  expect(await lettersOf(user)).toMatchObject({
    huge: { reason: "reply", response: expect.stringContaining("--max-event-bytes") },
  });
});

test("fail makes a dead letter, but not at a last step or a filter", async ({ user, service }) => {
  const [silent, unreached] = [await service(() => 204), await service()];
  const delivery = { onNoReply: "fail", retry: 3 };
  await user.apply(
    sequence("middle", [at(silent), at(unreached)], { delivery }),
    sequence("last", [at(silent)], { delivery }),
    parallel("filtered", [{ filter: at(silent), subscriber: at(unreached) }], { delivery }),
  );

  for (const target of ["sequence/middle", "sequence/last", "parallel/filtered"]) {
    await user.send(target, target.split("/")[1]);
    await user.drained(target);
  }

  expect(unreached.calls).toEqual([]);
  expect(await lettersOf(user)).toEqual({
    middle: {
      reason: "reply",
      code: 204,
      attempts: 1,
      response: expect.stringContaining("onNoReply"),
    },
  });
  expect((await user.get("Parallel", "filtered")).status.stopped).toBeUndefined();
});

test("flows that a missing reply stops are counted", async ({ user, service }) => {
  const first = await service((call, response) =>
    call.id === "on" ? replying(call, response) : 200,
  );
  await user.apply(sequence("flow", [at(first), at(await service())]));
  const stopped = async () => (await user.get("Sequence", "flow")).status.stopped?.count;

  await user.send("sequence/flow", "a", "b", "on");
  await expect.poll(stopped).toBe(2);
  await user.send("sequence/flow", "c");

  await expect.poll(stopped).toBe(3);
});

test("retryFor retries until the waits add up, or until retry runs out", async ({
  user,
  service,
}) => {
  const down = await service(() => 503);
  const waits = { backoffPolicy: "linear", backoffDelay: "20ms", retryFor: "190ms" };
  await user.apply(
    sequence("alone", [at(down)], { delivery: waits }),
    sequence("fewer", [at(down)], { delivery: { ...waits, retry: 2 } }),
    sequence("more", [at(down)], { delivery: { ...waits, retry: 50 } }),
  );

  for (const name of ["alone", "fewer", "more"]) await user.send(`sequence/${name}`, name);

  // 20 + 40 + 60 + 80 is the first sum to reach 190.
  await expect
    .poll(() => lettersOf(user))
    .toMatchObject({ alone: { attempts: 5 }, fewer: { attempts: 3 }, more: { attempts: 5 } });
});

test("an Idempotency-Key names one step of one accepted event, over retries and replays", async ({
  user,
  nats,
  service,
}) => {
  const [first, second, sink] = [
    await service(replying),
    await service(() => 503),
    await service(),
  ];
  const delivery = { retry: 1, backoffDelay: "10ms", deadLetterSink: at(sink) };
  await user.apply(sequence("flow", [at(first), at(second)], { delivery }));

  await user.send("sequence/flow", "a");
  await settled(user, "sequence/flow");
  await user.must(["dead", "replay", "--all"]);
  await settled(user, "sequence/flow");
  const [key] = keysOf(second);
  expect(keysOf(second)).toEqual([key, key, key, key]);

  second.behaviour = () => 202;
  const forged = withHeaders({ "Millrace-Key": key });
  await nats.request(user.subjectOf("sequence/flow"), JSON.stringify(jsonEvent("a")), forged);
  await user.drained("sequence/flow");
  const distinct = [...keysOf(first), ...keysOf(second).slice(3), ...keysOf(sink)];
  expect(new Set(distinct).size).toBe(6);
});

test("a NATS service is a step, a reply address and a sink", async ({ user, nats, service }) => {
  const seen: Record<string, string[]> = { reply: [], sink: [] };
  const group = (await new Svcm(nats).add({ name: "shop", version: "1.0.0" })).addGroup("shop");
  const answers = {
    plain: (request) => request.respond('{"plain":true}'),
    binary: (request) => request.respond("1", withHeaders(eventHeaders("binary-reply"))),
    bare: (request) => request.respond(JSON.stringify(jsonEvent("bare-reply", { data: 2 }))),
    broken: (request) => request.respond("", withHeaders({ "ce-specversion": "1.0" })),
    refused: (request) => request.respondError(422, "no such product"),
    odd: (request) => request.respondError(7, "odd code"),
    silent: () => {},
  };
  const asked = [];
  group.addEndpoint("step", (_error, request) => {
    asked.push(request);
    answers[request.headers!.get("ce-id")](request);
  });
  for (const name of Object.keys(seen)) {
    group.addEndpoint(name, (_error, request) => {
      seen[name].push(`${request.headers!.get("ce-id")} ${request.string()}`);
      request.respond();
    });
  }
  await nats.flush();
  const delivery = {
    onNoReply: "wrap",
    retry: 1,
    backoffDelay: "10ms",
    timeout: "2s",
    deadLetterSink: { uri: "nats:shop.sink" },
  };
  await user.apply(
    endpoint("step", { url: "nats:shop.step" }, { headers: { "X-Shop": "north" } }),
    sequence("flow", [{ ref: "step" }], { delivery, reply: { uri: "nats:shop.reply" } }),
    sequence("absent", [{ uri: "nats:shop.nobody" }, at(await service())]),
  );

  await user.send("sequence/flow", ...Object.keys(answers));
  await user.send("sequence/absent", "absent");
  await settled(user, "sequence/flow");

  expect(Object.fromEntries(asked[0].headers)).toMatchObject({
    "ce-datacontenttype": ["application/json"],
    "X-Shop": ["north"],
    "Idempotency-Key": [expect.any(String)],
  });
  expect(seen.reply.toSorted()).toEqual(["bare-reply 2", "binary-reply 1", 'plain {"plain":true}']);
  expect(seen.sink).toHaveLength(4);
  expect(await lettersOf(user)).toMatchObject({
    broken: { reason: "reply", attempts: 1 },
    refused: { reason: "status", code: 422, attempts: 1, response: "no such product" },
    odd: { reason: "status", code: 500, attempts: 2 },
    silent: { reason: "timeout", attempts: 2 },
    absent: { reason: "status", code: 503, response: "nobody listens on shop.nobody" },
  });
});

test("a stream that refuses an event has not taken it", async ({ user, nats }) => {
  const { streams } = await jetstreamManager(nats);
  await streams.add({ name: "archive", subjects: ["archive"], max_msgs: 1, discard: "new" });
  const ordered = { delivery: { ordered: true } };
  await user.apply(channel("c"), subscription("s", "c", { uri: "nats:archive" }, ordered));

  await user.send("channel/c", "stored", "refused");
  await user.drained("channel/c");

  expect(await lettersOf(user)).toEqual({ refused: expect.objectContaining({ code: 503 }) });
});

test("Delivering is False while calls keep failing, and Ready stays True", async ({
  user,
  service,
}) => {
  const charge = await service(() => 503);
  const delivery = { retry: 1000, backoffDelay: "50ms", backoffMax: "50ms" };
  await user.apply(sequence("flow", [{ name: "charge", ...at(charge), delivery }]));
  expect(await user.delivering("Sequence", "flow")).toMatchObject({ status: "True" });

  await user.send("sequence/flow", "a");
  await expect
    .poll(() => user.delivering("Sequence", "flow"))
    .toMatchObject({
      status: "False",
      reason: "Failing",
      message: `step charge: calls to ${charge.url} keep failing (503)`,
    });
  expect(await user.ready("Sequence", "flow")).toMatchObject({ status: "True" });

  charge.behaviour = () => 202;
  await expect.poll(() => user.delivering("Sequence", "flow")).toMatchObject({ status: "True" });
});

test("Delivering is False while a reference does not resolve", async ({ user }) => {
  await user.store(channel("c"), subscription("s", "c", { ref: "nowhere" }));

  await expect
    .poll(() => user.delivering("Subscription", "s"))
    .toMatchObject({
      status: "False",
      reason: "Unresolved",
      message: expect.stringContaining("nowhere"),
    });
});

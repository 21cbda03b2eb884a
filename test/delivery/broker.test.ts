import { jetstreamManager } from "@nats-io/jetstream";
import { expect } from "vitest";
import { create, isReady, replace, request, watch } from "../harness/control.ts";
import { attributesOf, BATCH, eventIdsOf, jsonEvent, settled } from "../harness/events.ts";
import {
  at,
  broker,
  echo,
  endpoint,
  ids,
  ofType,
  ref,
  sequence,
  startUp,
  test,
  trigger,
  User,
} from "../harness/index.ts";

/** Each event's id is also its type, up to any "-". */
async function sendTyped(user, ...eventIds: string[]) {
  const events = eventIds.map((id) => jsonEvent(id, { type: id.split("-")[0] }));
  expect(await user.post("broker/b", BATCH, JSON.stringify(events))).toMatchObject({ status: 202 });
}

const byPath = ({ calls }) => calls.map(({ path, id }) => `${path} ${id}`).toSorted();
const under = ({ url }, path: string) => ({ uri: `${url}/${path}` });
const conditionsOf = ({ status }) =>
  Object.fromEntries(status.conditions.map((each) => [each.type, each.status]));

test("each Trigger gets the events that it matches, as they were sent", async ({
  user,
  nats,
  service,
}) => {
  const subscriber = await service();
  const filtered = {
    all: {},
    exact: ofType("order.paid"),
    present: { filter: { attributes: { shop: "" } } },
    dialects: { filters: [{ prefix: { type: "order." } }, { not: { suffix: { type: ".paid" } } }] },
    cesql: { ...ofType("replaced"), filters: [{ cesql: "amount > 100" }] },
  };
  await user.apply(
    broker("b"),
    ...Object.entries(filtered).map(([name, spec]) =>
      trigger(name, "b", under(subscriber, name), spec),
    ),
  );

  const paid = {
    type: "order.paid",
    shop: "north",
    amount: 250,
    time: "2030-01-01T00:00:00.000000001+02:00",
  };
  await user.post("broker/b", BATCH, JSON.stringify([jsonEvent("paid", paid), jsonEvent("other")]));
  await nats.request(
    user.subjectOf("broker/b"),
    JSON.stringify(jsonEvent("placed", { type: "order.placed" })),
  );
  await user.drained("broker/b");

  expect(byPath(subscriber)).toEqual([
    "/all other",
    "/all paid",
    "/all placed",
    "/cesql paid",
    "/dialects placed",
    "/exact paid",
    "/present paid",
  ]);
  const call = subscriber.calls.find(({ path }) => path === "/exact");
  expect(attributesOf(call)).toEqual({ ...jsonEvent("paid", paid), amount: "250" });
  expect(call.headers.prefer).toBe("reply");
});

test("a Trigger may precede its Broker, and both show Knative's status", async ({
  user,
  service,
}) => {
  const [subscriber, sink] = [await service(), await service()];
  await user.store(trigger("t", "b", at(subscriber)));
  await expect
    .poll(() => user.ready("Trigger", "t"))
    .toMatchObject({ status: "False", reason: "BrokerDoesNotExist" });

  await user.store(broker("b", { delivery: { deadLetterSink: at(sink) } }));
  await expect.poll(() => user.ready("Broker", "b")).toMatchObject({ status: "True" });
  await user.send("broker/b", "first");

  await expect.poll(() => subscriber.ids).toEqual(["first"]);
  await user.must(["wait", "trigger/t"]);
  const [b, t] = [await user.get("Broker", "b"), await user.get("Trigger", "t")];
  expect(b.status).toMatchObject({
    address: { url: user.addressOf("broker/b"), subject: user.subjectOf("broker/b") },
    deadLetterSinkUri: sink.url,
  });
  expect(conditionsOf(b)).toMatchObject({
    IngressReady: "True",
    FilterReady: "True",
    Addressable: "True",
  });
  expect(t.status).toMatchObject({ subscriberUri: subscriber.url, deadLetterSinkUri: sink.url });
  expect(t.status.address).toBeUndefined();
  expect(conditionsOf(t)).toMatchObject({
    BrokerReady: "True",
    SubscriptionReady: "True",
    Delivering: "True",
  });
  const moved = await request(
    "PUT",
    user.resourceUrl("Trigger", "t"),
    trigger("t", "other", at(subscriber)),
  );
  expect(moved).toMatchObject({
    status: 422,
    body: { message: expect.stringContaining("spec.broker cannot change") },
  });
});

test("an event sent the instant that a Trigger or its new filter is Ready arrives", async ({
  user,
  defer,
  service,
}) => {
  const subscriber = await service();
  await user.apply(broker("b"));
  const changes = await watch(defer, user.resourceUrl("Trigger"));

  for (const [index, type] of ids(50).entries()) {
    const name = `t${Math.floor(index / 2)}`;
    const store = index % 2 === 0 ? create : replace;
    const { metadata } = await store(user, trigger(name, "b", at(subscriber), ofType(type)));
    await changes.until(
      (each) =>
        each.metadata.name === name &&
        each.metadata.generation === metadata.generation &&
        isReady(each),
    );
    await sendTyped(user, type);
    await expect.poll(() => subscriber.ids, { interval: 2 }).toContain(type);
  }
  await sendTyped(user, "e0-replaced");
  await user.drained("broker/b");

  expect(subscriber.ids).toEqual(ids(50));
});

test("a Trigger whose subscriber does not resolve keeps its events", async ({ user, service }) => {
  const subscriber = await service();
  await user.store(broker("b"), trigger("t", "b", { ref: "api" }, ofType("mine")));
  await user.must(["wait", "broker/b"]);
  await sendTyped(user, "mine", "other");
  await expect
    .poll(() => user.ready("Trigger", "t"))
    .toMatchObject({ reason: "SubscriberResolveFailed" });

  await user.apply(endpoint("api", subscriber));

  await user.drained("trigger/t");
  expect(subscriber.ids).toEqual(["mine"]);
});

test("a Broker's retries go to Triggers with no delivery, and its sink to those with none", async ({
  user,
  service,
}) => {
  const [down, sink] = [await service(() => 503), await service()];
  await user.apply(
    broker("b", { delivery: { retry: 2, backoffDelay: "1ms", deadLetterSink: at(sink) } }),
    trigger("heir", "b", under(down, "heir")),
    trigger("own", "b", under(down, "own"), { delivery: { timeout: "1m" } }),
    broker("plain"),
    trigger("defaults", "plain", at(down)),
  );

  await user.send("broker/b", "a");
  await settled(user, "broker/b");

  expect(byPath(down)).toEqual(["/heir a", "/heir a", "/heir a", "/own a"]);
  expect(sink.ids).toEqual(["a", "a"]);
  expect((await user.get("Trigger", "defaults")).status.delivery).toMatchObject({
    retry: 10,
    backoffPolicy: "exponential",
    backoffDelay: "PT0.2S",
  });
});

test("a Trigger's dead letter is announced, and is replayed to that Trigger alone", async ({
  user,
  nats,
  service,
}) => {
  const [failing, other] = [await service(() => 400), await service()];
  await user.apply(broker("b"), trigger("t", "b", at(failing)), trigger("other", "b", at(other)));
  const advisories = nats.subscribe(`millrace.advisory.dead.${user.namespace}.triggers.t`, {
    max: 1,
  });
  await nats.flush();
  await user.send("broker/b", "a");
  for await (const { headers } of advisories)
    expect(headers.get("ce-knativeerrorcode")).toBe("400");
  await user.drained("broker/b");
  expect(await user.deadLetters("broker/b")).toMatchObject([
    { subscription: "t", kind: "Trigger" },
  ]);

  failing.behaviour = () => 202;
  await user.must(["dead", "replay", "trigger/t", "--all"]);
  await user.drained("broker/b");

  expect([failing.ids, other.ids]).toEqual([["a", "a"], ["a"]]);
  expect(new Set(failing.calls.map(({ headers }) => headers["idempotency-key"])).size).toBe(1);
  expect(await user.deadLetters()).toEqual([]);
});

test("what cannot be routed is the Broker's own dead letter, and goes to its sink", async ({
  user,
  nats,
  service,
}) => {
  const [subscriber, sink] = [await service(), await service()];
  await user.apply(
    broker("b", { delivery: { deadLetterSink: at(sink) } }),
    trigger("t", "b", at(subscriber)),
  );
  const advisories = nats.subscribe(`millrace.advisory.dead.${user.namespace}.brokers.b`, {
    max: 1,
  });

  await nats.request(user.subjectOf("broker/b"), "junk");
  await user.send("broker/b", "a");

  for await (const letter of advisories) expect(letter.string()).toBe("junk");
  await expect
    .poll(() => user.deadLetters("broker/b"))
    .toMatchObject([{ kind: "Broker", reason: "malformed", takenBySink: true }]);
  await user.must(["dead", "replay", "broker/b", "--all"]);
  await expect.poll(() => sink.calls.map(({ body }) => String(body))).toEqual(["junk", "junk"]);
  expect(subscriber.ids).toEqual(["a"]);
});

test("a reply loop ends as a dead letter, and a chain of 20 replies completes", async ({
  user,
  service,
}) => {
  const looping = await service((call) => echo(call));
  const chain = await service((call) => {
    const link = Number(call.headers["ce-link"] ?? 1);
    return link < 20 ? echo(call, { "ce-link": String(link + 1) }) : 202;
  });
  await user.apply(
    broker("b"),
    trigger("chain", "b", at(chain)),
    broker("loop"),
    trigger("loop", "loop", at(looping)),
  );

  await Promise.all([user.send("broker/b", "chained"), user.send("broker/loop", "looped")]);
  await Promise.all([user.drained("broker/b"), user.drained("broker/loop")]);

  expect([chain.calls.length, looping.calls.length]).toEqual([20, 255]);
  expect(await user.deadLetters()).toMatchObject([{ subscription: "loop", reason: "loop" }]);
  expect((await user.get("Trigger", "chain")).status.stopped).toBeUndefined();
});

test("a Sequence that replies into the Broker that feeds it is Ready, and runs once", async ({
  user,
  service,
}) => {
  const step = await service((call) =>
    call.id === "in-bad" ? 500 : echo(call, { "ce-type": "out" }),
  );
  const [display, sink] = [await service(), await service()];
  await user.apply(
    broker("b", { delivery: { deadLetterSink: at(sink) } }),
    sequence("flow", [{ name: "work", ...at(step) }], { reply: ref("Broker", "b") }),
    trigger("in", "b", ref("Sequence", "flow"), ofType("in")),
    trigger("out", "b", at(display), ofType("out")),
  );

  await sendTyped(user, "in-good", "in-bad");
  for (const target of ["broker/b", "sequence/flow", "broker/b"]) await user.drained(target);

  expect([step.ids.toSorted(), display.ids, sink.ids]).toEqual([
    ["in-bad", "in-good"],
    ["in-good"],
    [],
  ]);
  expect(await user.deadLetters()).toMatchObject([
    { flow: "sequence/flow", step: "work", code: 500 },
  ]);
});

test("of 200 Triggers, one that hangs delays no other, and counts only its own events", async ({
  user,
  service,
}) => {
  const subscriber = await service(({ path }) => (path === "/t0" ? undefined : 202));
  const names = ids(200, "t");
  await user.apply(
    broker("b"),
    ...names.map((name) => trigger(name, "b", under(subscriber, name), ofType(name))),
  );

  await sendTyped(user, ...ids(100, "t0-"), ...names.slice(1));

  await expect.poll(() => subscriber.calls.filter(({ path }) => path !== "/t0")).toHaveLength(199);
  await expect.poll(() => user.must(["get", "broker/b"])).toMatch(/broker\/b +True .* 100 +0 /);
  expect(await user.must(["get", "trigger/t0"])).toMatch(/ 100 +0 /);
  const refused = await user.cli(["delete", "trigger/t0"]);
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("100 undelivered events"),
  });
  await user.must(["delete", "trigger/t1"]);
  await user.must(["delete", "broker/b", "--force"]);
});

test("pause, find, tail and describe work for a Broker and its Triggers", async ({
  user,
  defer,
  service,
}) => {
  const subscriber = await service();
  await user.apply(
    broker("b"),
    trigger("paid", "b", at(subscriber), ofType("paid")),
    trigger("all", "b", at(subscriber)),
  );
  await user.must(["pause", "broker/b"]);
  const tails = ["broker/b", "trigger/paid"].map((target) =>
    user.start(defer, ["tail", target, "--count", "1", "-o", "json"]),
  );
  for (const tail of tails) await tail.printed(/\S/, "stderr");

  await sendTyped(user, "placed-1", "paid-1");

  await Promise.all(tails.map((tail) => tail.exited));
  expect(tails.map(({ stdout }) => JSON.parse(stdout).event.id)).toEqual(["placed-1", "paid-1"]);
  await expect.poll(() => user.must(["get", "trigger/all"])).toMatch(/ 2 +0 /);
  const found = JSON.parse(
    await user.must(["find", "broker/b", "--where", "id=placed-1", "-o", "json"]),
  );
  expect(found).toMatchObject([{ kind: "Trigger", subscription: "all" }]);
  expect(await user.must(["describe", "broker/b"])).toMatch(
    /trigger\/paid.*type = paid.*retry 10/s,
  );
  expect(subscriber.calls).toEqual([]);
  await user.must(["resume", "broker/b"]);
  await user.drained("broker/b");
  expect(subscriber.calls).toHaveLength(3);
});

test("a deleted Broker leaves no stream, consumer or floor, and its Triggers wait for another", async ({
  user,
  nats,
  service,
}) => {
  const [subscriber, sink] = [
    await service(({ id }) => (id === "bad" ? 400 : 202)),
    await service(),
  ];
  const spec = { delivery: { deadLetterSink: at(sink), ordered: true } };
  await user.apply(broker("b", spec), trigger("t", "b", at(subscriber)));
  await user.send("broker/b", "bad");
  await settled(user, "broker/b");
  const uids = [
    (await user.get("Broker", "b")).metadata.uid,
    (await user.get("Trigger", "t")).metadata.uid,
  ];

  await user.must(["delete", "broker/b"]);

  const { streams, consumers } = await jetstreamManager(nats);
  const { state } = await streams.info("KV_millrace_floors", { subjects_filter: ">" });
  const floors = await Promise.all(
    Object.keys(state.subjects).map((subject) =>
      streams.getMessage("KV_millrace_floors", { last_by_subj: subject }),
    ),
  );
  const left = [
    ...(await streams.names().next()),
    ...(await consumers.list("millrace_dead").next()).map(({ name }) => name),
    ...floors.filter(({ data }) => data.length > 0).map(({ subject }) => subject),
  ];
  expect(left.filter((name) => uids.some((uid) => name.includes(uid)))).toEqual([]);
  expect(eventIdsOf(await user.deadLetters())).toEqual(["bad"]);
  await user.apply(broker("b"));
  await user.send("broker/b", "again");
  await expect.poll(() => subscriber.ids).toEqual(["bad", "again"]);
});

test("a Broker that one Trigger's backlog has filled says so, refuses, and loses nothing", async ({
  defer,
  service,
}) => {
  const user = new User((await startUp(defer, ["--max-backlog", "10"])).url);
  const subscriber = await service();
  const types = ["held", "free"];
  await user.apply(
    broker("b"),
    ...types.map((type) => trigger(type, "b", at(subscriber), ofType(type))),
  );
  await user.must(["pause", "trigger/held"]);
  await sendTyped(user, ...ids(10, "held-"));
  await user.drained("trigger/free");

  await sendTyped(user, ...ids(10, "free-"));

  await expect
    .poll(() => user.delivering("Trigger", "free"))
    .toMatchObject({ reason: "BrokerFull" });
  expect(await user.post("broker/b", BATCH, JSON.stringify([jsonEvent("late")]))).toMatchObject({
    status: 429,
  });
  await user.must(["resume", "trigger/held"]);
  await user.drained("broker/b");
  expect(subscriber.calls).toHaveLength(20);
  await expect.poll(() => user.delivering("Trigger", "free")).toMatchObject({ status: "True" });
});

import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { BATCH, jsonEvent, sendMany, withHeaders } from "../harness/events.ts";
import { LATER, Support, tests } from "../harness/history.ts";
import {
  at,
  broker,
  channel,
  echo,
  eventHeaders,
  ids,
  ofType,
  parallel,
  ref,
  replying,
  scratchFolder,
  sequence,
  startServer,
  startUp,
  subscription,
  test,
  trigger,
  User,
} from "../harness/index.ts";

test("after a restart, a field of the data finds a run, and its timeline has every attempt", async ({
  defer,
  service,
}) => {
  const flags = ["--data", await scratchFolder(defer)];
  const first = await startUp(defer, flags);
  const replica = await startServer(defer, ["serve", "subscription", "--nats", first.nats]);
  const user = new User(first.url);
  const support = new Support(user);
  const renaming = await service((call) =>
    echo(call, { "ce-id": `new-${call.id}`, "ce-subject": "new" }),
  );
  const flaky = await service((call) =>
    call.attempt < 3 ? { status: 503, body: "<b>busy</b>" } : echo(call),
  );
  const shipping = await service(() => ({ status: 422, body: "no such street" }));
  const history = { index: ["data.order"] };
  const delivery = { retry: 2, backoffDelay: "10ms" };
  await user.apply(
    broker("shop", { history }),
    trigger("orders", "shop", ref("Sequence", "pay"), ofType("test.event")),
    trigger("other", "shop", at(shipping), ofType("other")),
    sequence(
      "pay",
      [
        { name: "rename", ...at(renaming) },
        { name: "charge", ...at(flaky) },
      ],
      {
        delivery,
        history,
        reply: ref("Sequence", "ship"),
      },
    ),
    sequence("ship", [{ name: "label", ...at(shipping) }], { history }),
  );

  const runs = await Promise.all(
    ids(40).map((id, order) => support.send("broker/shop", id, { order })),
  );
  await expect.poll(async () => (await user.deadLetters()).length).toBe(40);
  shipping.behaviour = () => 200;
  await user.must(["dead", "replay", "sequence/ship", "--all"]);
  await user.drained("sequence/ship");
  const metrics = await (await fetch(`${replica.url}/metrics`)).text();
  expect(metrics).toMatch(/^millrace_deliveries_total\{.*\} [1-9]/m);
  await replica.process.stop();
  await first.process.stop();
  user.url = (await startUp(defer, flags)).url;

  const { runs: found } = await support.search({ where: tests({ "data.order": 7 }) });
  expect(found).toMatchObject([
    { run: runs[7], state: "done", entry: { name: "shop" }, event: { id: "e7" } },
  ]);
  expect(await support.idsWhere({ id: "new-e7" })).toEqual(["e7"]);
  for (const run of runs) {
    expect(await support.story(run)).toEqual([
      "shop delivered",
      "orders delivered 202",
      "sequence/pay rename delivered 200",
      "sequence/pay charge delivered 503 503 200",
      "sequence/ship label dead 422",
      "sequence/ship label delivered 200",
    ]);
  }
  const [routed, , , charge, dead, replayed] = (await support.api.timeline(runs[7])).deliveries;
  expect(routed).toMatchObject({ via: "accepted", matched: ["orders"] });
  expect(JSON.parse(charge.eventJson!)).toMatchObject({ id: "new-e7", subject: "new" });
  expect(charge.attempts.map(({ response }) => response)).toEqual([
    "<b>busy</b>",
    "<b>busy</b>",
    undefined,
  ]);
  expect(dead).toMatchObject({
    deadLetter: { state: "replayed" },
    attempts: [{ response: "no such street" }],
  });
  expect(replayed).toMatchObject({ via: "replay", target: { name: "ship", step: "label" } });
  const calls = [renaming, flaky, shipping]
    .flatMap((each) => each.calls)
    .filter(({ id }) => id.endsWith("e7"));
  expect(new Set(calls.map(({ headers }) => headers["run-id"]))).toEqual(new Set([runs[7]]));
});

test("a resend of a key gets the first run, and a batch gets none", async ({ user, service }) => {
  await user.apply(channel("c"), subscription("s", "c", at(await service())));
  const keyed = { ...eventHeaders("a"), "idempotency-key": "k" };

  const [first, again] = [
    await user.post("channel/c", keyed, "1"),
    await user.post("channel/c", keyed, "1"),
  ];
  const batch = await user.post(
    "channel/c",
    BATCH,
    JSON.stringify(ids(2).map((id) => jsonEvent(id))),
  );

  expect(first.headers.get("run-id")).toMatch(/^[\da-f]{12}-1$/);
  expect(first.headers.get("millrace-duplicate")).toBeNull();
  expect(again.headers.get("run-id")).toBe(first.headers.get("run-id"));
  expect(again.headers.get("millrace-duplicate")).toBe("true");
  expect(batch.headers.get("run-id")).toBeNull();
});

test("no producer can choose a run, not even with the headers of a stored reply", async ({
  user,
  nats,
  service,
}) => {
  const support = new Support(user);
  const last = await service();
  await user.apply(sequence("s", [at(await service(replying)), at(last)]));
  const run = await support.send("sequence/s", "real");
  await user.drained("sequence/s");
  const get = `$JS.API.STREAM.MSG.GET.${await user.streamOf("s-kn-sequence-1")}`;
  const { hdrs } = (await nats.request(get, '{"seq":1}')).json<{ message }>().message;
  const lines = Buffer.from(hdrs, "base64").toString().split("\r\n").slice(1);
  const copied = Object.fromEntries(lines.filter(Boolean).map((line) => line.split(": ")));
  expect(copied["Millrace-Run"]).toContain(run);

  const forged = { ...copied, "Nats-Msg-Id": "mine", "Millrace-Origin": "mine", "Run-Id": run };
  await nats.request(user.subjectOf("sequence/s"), "{}", withHeaders(forged));
  await support.send(
    "sequence/s",
    "http",
    {},
    { "run-id": run, "millrace-run": copied["Millrace-Run"] },
  );
  await user.drained("sequence/s");

  expect(new Set(last.calls.map(({ headers }) => headers["run-id"])).size).toBe(3);
});

test("each state is found by its name, and a waiting run says what it waits for", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const answers = { retried: 503, dead: 400, stopped: 202 };
  const first = await service((call) => answers[call.id] ?? echo(call));
  await user.apply(sequence("s", [at(first), at(await service())], LATER));
  const runs = {};
  for (const id of ["done", "retried", "dead", "stopped"])
    runs[id] = await support.send("sequence/s", id);
  await expect.poll(() => support.backlogOf("sequence/s")).toBe(1);
  await user.must(["pause", "sequence/s", "--step", "1"]);
  runs["held"] = await support.send("sequence/s", "held");
  await expect
    .poll(() => support.story(runs["held"]))
    .toEqual(["sequence/s 0 delivered 200", "sequence/s 1 waiting"]);

  const inState = async (state) => (await support.search({ state, target: "sequence/s" })).ids;
  expect((await support.search()).runs.map(({ event, state }) => `${event.id} ${state}`)).toEqual([
    "held running",
    "stopped stopped",
    "dead dead",
    "retried running",
    "done done",
  ]);
  expect(await inState("running")).toEqual(["held", "retried"]);
  for (const state of ["done", "dead", "stopped"]) expect(await inState(state)).toEqual([state]);
  expect(await inState("undone")).toEqual([]);

  const [waiting] = (await support.api.timeline(runs["retried"])).deliveries;
  const retry = { attempts: 1, lastError: "503" };
  expect(waiting).toMatchObject({ state: "retrying", retry });
  const waitMs = Date.parse(waiting.retry!.nextAttempt) - Date.parse(waiting.attempts[0].time);
  expect(Math.round(waitMs / 3_600_000)).toBe(1);
  expect(await support.findings("sequence/s", { id: "retried" })).toMatchObject([
    { retry, run: runs["retried"] },
  ]);
  const { subscriptions } = await support.api.describe(support.nameOf("sequence/s"));
  expect(subscriptions[0].retrying).toMatchObject({
    count: 1,
    next: { ...retry, run: runs["retried"] },
  });
});

test("a search finds the same runs by reading, by the index and by its summaries", async ({
  mesh,
  user,
  service,
}) => {
  const support = new Support(user);
  const sink = await service();
  const flow = (index: string[]) => channel("c", { history: { index } });
  await user.apply(flow([]), subscription("s", "c", at(sink)));
  await support.send("channel/c", "before", { items: [{ sku: 1042 }] });
  await user.drained("channel/c");
  await user.apply(flow(["data.items[0].sku"]));
  await support.send("channel/c", "text", { items: [{ sku: "1042" }] });
  await support.send("channel/c", "other", { items: [{ sku: 1043 }] });
  await sendMany(user, "channel/c", ids(9_000));
  await user.drained("channel/c");
  await user.must(["pause", "channel/c"]);
  await support.send("channel/c", "waiting", { items: [{ sku: 1042 }] });
  const nats = await connect({ servers: mesh.nats });
  const summaries = async () =>
    (await nats.request("$JS.API.STREAM.INFO.millrace_index")).json<{ state }>().state;
  await expect.poll(async () => (await summaries()).bytes).toBeGreaterThan(20_000);
  await nats.close();

  expect(await support.idsWhere({ "data.items.0.sku": 1042 })).toEqual([
    "waiting",
    "text",
    "before",
  ]);
  expect(await support.idsWhere({ "data.items[0].sku": "1042.0" })).toEqual(["waiting", "before"]);
  for (const id of ["e0", "e2345", "e8999", "waiting"])
    expect(await support.idsWhere({ id })).toEqual([id]);
  expect(await support.idsWhere({ "data.id": "e77" })).toEqual(["e77"]);
  expect(await support.idsWhere({ id: "e77", type: "other" })).toEqual([]);
  expect(await support.search({ limit: 3 })).toMatchObject({
    ids: ["waiting", "e8999", "e8998"],
    hasMore: true,
  });
  expect(new Set((await support.search({ limit: 1_200 })).ids).size).toBe(1_200);
});

test("a search keeps to its target, its namespace and its times", async ({
  mesh,
  user,
  service,
}) => {
  const support = new Support(user);
  const [sink, neighbour] = [await service(), new User(mesh.url, "neighbour")];
  const branches = [{ subscriber: at(sink) }, { name: "b", subscriber: at(sink) }];
  await user.apply(
    broker("b"),
    trigger("t", "b", at(sink), ofType("wanted")),
    parallel("p", branches),
  );
  await neighbour.apply(channel("c"), subscription("s", "c", at(sink)));
  await support.send("broker/b", "unmatched", {}, { "ce-subject": "all" });
  const matched = await support.send(
    "broker/b",
    "matched",
    {},
    { "ce-type": "wanted", "ce-subject": "all" },
  );
  await user.drained("broker/b");
  const { started } = await support.api.timeline(matched);
  const forked = await support.send("parallel/p", "forked", {}, { "ce-subject": "all" });
  await new Support(neighbour).send("channel/c", "elsewhere", {}, { "ce-subject": "all" });
  await user.drained("parallel/p");

  for (const where of [[], tests({ subject: "all" }), tests({ source: "test" })]) {
    const idsIn = async (more) => (await support.search({ where, ...more })).ids;
    expect(await idsIn({})).toEqual(["forked", "matched", "unmatched"]);
    expect(await idsIn({ target: "broker/b" })).toEqual(["matched", "unmatched"]);
    expect(await idsIn({ target: "trigger/t" })).toEqual(["matched"]);
    expect(await idsIn({ since: started })).toEqual(["forked", "matched"]);
    expect(await idsIn({ until: started })).toEqual(["matched", "unmatched"]);
  }
  expect(await support.idsWhere({ subject: "all" }, { namespace: undefined })).toContain(
    "elsewhere",
  );
  expect((await support.story(forked)).toSorted()).toEqual([
    "parallel/p 0 delivered 202",
    "parallel/p b delivered 202",
  ]);
});

test("a run goes on through a dead-letter sink in the mesh", async ({ user, service }) => {
  const support = new Support(user);
  const alerts = await service();
  await user.apply(
    channel("c"),
    subscription("s", "c", at(await service(() => 400)), {
      delivery: { deadLetterSink: ref("Channel", "dls") },
    }),
    channel("dls"),
    subscription("alert", "dls", at(alerts)),
  );

  const run = await support.send("channel/c", "a");

  await expect.poll(() => support.story(run)).toEqual(["s dead 400", "alert delivered 202"]);
  expect(await user.deadLetters()).toMatchObject([{ run }]);
  expect(await support.stateOf(run)).toBe("dead");
  const { points } = await support.api.traffic(support.nameOf("subscription/s"));
  expect(points.filter(({ attempts }) => attempts > 0)).toMatchObject([
    { attempts: 1, failures: 1 },
  ]);
});

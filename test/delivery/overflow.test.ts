import { Client } from "@millrace/api";
import { expect } from "vitest";
import { BATCH, eventIdsOf, jsonEvent, sendMany, settled } from "../harness/events.ts";
import { Support } from "../harness/history.ts";
import {
  at,
  broker,
  endpoint,
  ids,
  ofType,
  ref,
  scratchFolder,
  startServer,
  startUp,
  test,
  trigger,
  User,
} from "../harness/index.ts";

const capped = (maxBacklog: number, more = {}) => ({ delivery: { maxBacklog, ...more } });
const keyOf = ({ headers }) => headers["idempotency-key"];
const linesWith = ({ process }, text: string) =>
  `${process.stdout}${process.stderr}`.split("\n").filter((line) => line.includes(text));

/** Each event's id is also its type, up to any "-". */
async function sendTyped(user: User, eventIds: string[]) {
  const events = eventIds.map((id) => jsonEvent(id, { type: id.split("-")[0] }));
  expect(await user.post("broker/b", BATCH, JSON.stringify(events))).toMatchObject({ status: 202 });
}

async function backlogOf({ url, namespace }: User, name: string) {
  return (await new Client({ server: url }).describe({ kind: "Trigger", namespace, name })).backlog;
}

/** Sends events to a Trigger that finishes none, and waits until they are its whole backlog. */
async function fill(user: User, name: string, eventIds: string[]) {
  await sendTyped(user, eventIds);
  await expect.poll(() => backlogOf(user, name)).toBe(eventIds.length);
}

test("events past the cap are the Trigger's dead letters, and can be replayed", async ({
  mesh,
  user,
  service,
}) => {
  const [subscriber, other] = [await service(), await service()];
  await user.apply(
    broker("b"),
    trigger("full", "b", at(subscriber), capped(3)),
    trigger("other", "b", at(other)),
  );
  await user.must(["pause", "trigger/full"]);
  await fill(user, "full", ids(3, "in-"));

  await sendTyped(user, ids(5, "over-"));

  await expect.poll(() => other.calls).toHaveLength(8);
  await expect.poll(() => user.deadLetters()).toHaveLength(5);
  const letters = await user.deadLetters("trigger/full", "--reason", "overflow");
  expect(eventIdsOf(letters)).toEqual(ids(5, "over-"));
  expect(letters[0]).toMatchObject({
    code: 429,
    attempts: 0,
    response: "the backlog of trigger/full was at its maxBacklog of 3",
    event: { knativeerrordest: subscriber.url },
  });
  const description = await user.must(["describe", "trigger/full"]);
  expect(description).toContain("maxBacklog 3 (from the trigger)");
  expect(description).toContain("overflow");
  expect(await (await fetch(`${mesh.url}/metrics`)).text()).toMatch(
    /^millrace_deliveries_total{.*"full".*"dead".*} 5$/m,
  );
  expect(linesWith(mesh, "trigger/full: its backlog is at")).toHaveLength(1);
  expect(linesWith(mesh, "(overflow)")).toHaveLength(1);

  // A replay is not capped, or it would only make the same letters again.
  await user.must(["dead", "replay", "trigger/full", "--reason", "overflow"]);
  await user.must(["resume", "trigger/full"]);
  await user.drained("broker/b");
  expect(subscriber.ids.toSorted()).toEqual([...ids(3, "in-"), ...ids(5, "over-")]);
  expect(new Set(subscriber.calls.map(keyOf)).size).toBe(8);
  expect(other.calls).toHaveLength(8);
  expect(await user.deadLetters()).toEqual([]);
});

test("a replay has the Idempotency-Key that the delivery would have had", async ({
  user,
  nats,
  service,
}) => {
  const subscriber = await service();
  await user.apply(broker("b"), trigger("t", "b", at(subscriber), capped(1)));
  await user.must(["pause", "trigger/t"]);
  await fill(user, "t", ["first"]);
  await sendTyped(user, ["over"]);
  await expect.poll(() => user.deadLetters()).toHaveLength(1);
  await user.must(["dead", "replay", "trigger/t", "--reason", "overflow"]);
  await user.must(["resume", "trigger/t"]);
  await user.drained("broker/b");

  // A new consumer for the router starts with the oldest event, so both are routed once more.
  await user.apply(trigger("t", "b", at(subscriber)));
  const { uid } = (await user.get("Broker", "b")).metadata;
  await nats.request(`$JS.API.CONSUMER.DELETE.millrace_channel_${uid}.${uid}`);
  await user.apply(broker("b", { delivery: { retry: 1 } }));

  const keys = () => subscriber.calls.filter(({ id }) => id === "over").map(keyOf);
  await expect.poll(keys).toHaveLength(2);
  expect(keys()[0]).toBe(keys()[1]);
});

test("a Broker's cap is inherited, and the sink gets what overflows", async ({ user, service }) => {
  const [down, sink] = [await service(() => 503), await service()];
  const waiting = { retry: 1, backoffDelay: "1h" };
  await user.apply(
    broker("b", capped(2, { ...waiting, deadLetterSink: at(sink) })),
    trigger("heir", "b", at(down)),
    trigger("own", "b", at(down), { delivery: waiting }),
  );
  await fill(user, "heir", ids(2, "in-"));

  await sendTyped(user, ["over"]);

  await expect.poll(() => sink.ids).toEqual(["over"]);
  expect(sink.calls[0].headers["ce-knativeerrorcode"]).toBe("429");
  await expect.poll(() => backlogOf(user, "own")).toBe(3);
  expect(await user.must(["describe", "trigger/heir"])).toContain("maxBacklog 2 (from the broker)");
});

test("a Trigger that keeps up never overflows, however many events pass", async ({
  user,
  service,
}) => {
  const subscriber = await service();
  await user.apply(broker("b"), trigger("t", "b", at(subscriber), capped(5)));

  for (const round of ids(10)) {
    await sendMany(user, "broker/b", ids(5, `${round}-`));
    await user.drained("broker/b");
  }

  expect(subscriber.calls).toHaveLength(50);
  expect(await user.deadLetters()).toEqual([]);
});

test("an edit of the cap holds as soon as the Trigger is Ready", async ({ user, service }) => {
  const subscriber = await service();
  const withCap = (spec = {}) => trigger("t", "b", at(subscriber), spec);
  await user.apply(broker("b"), withCap());
  await user.must(["pause", "trigger/t"]);
  await fill(user, "t", ids(3));

  await user.apply(withCap(capped(2)));
  await sendTyped(user, ["over"]);
  await expect.poll(async () => eventIdsOf(await user.deadLetters())).toEqual(["over"]);

  await user.apply(withCap());
  await sendTyped(user, ["in"]);
  await expect.poll(() => backlogOf(user, "t")).toBe(4);
});

test("the cap holds while the subscriber does not resolve", async ({ user, service }) => {
  await user.apply(
    broker("b"),
    endpoint("shop", await service()),
    trigger("t", "b", ref("Endpoint", "shop"), capped(1)),
  );
  await user.must(["delete", "endpoint/shop"]);
  await expect.poll(() => user.ready("Trigger", "t")).toMatchObject({ status: "False" });
  await user.must(["pause", "trigger/t"]);
  await fill(user, "t", ["in"]);

  await sendTyped(user, ["over"]);

  await expect.poll(async () => eventIdsOf(await user.deadLetters())).toEqual(["over"]);
});

test("an event whose filter is undecided does not overflow", async ({ user, service }) => {
  const subscriber = await service();
  const filters = [{ jsonata: 'type = "bad" ? $error("no") : true' }];
  await user.apply(broker("b"), trigger("t", "b", at(subscriber), { filters, ...capped(1) }));
  await user.must(["pause", "trigger/t"]);
  await fill(user, "t", ["in"]);

  await sendTyped(user, ["bad"]);

  await expect.poll(() => backlogOf(user, "t")).toBe(2);
  await user.must(["resume", "trigger/t"]);
  await user.drained("broker/b");
  expect(subscriber.ids).toEqual(["in"]);
  expect(await user.deadLetters()).toEqual([]);
});

test("a sink that leads back to the Broker ends as a loop", async ({ user, service }) => {
  const hanging = await service(() => undefined);
  const spec = capped(1, { deadLetterSink: ref("Broker", "b") });
  await user.apply(broker("b"), trigger("t", "b", at(hanging), spec));
  await fill(user, "t", ["in"]);

  await sendTyped(user, ["over"]);

  await expect.poll(() => user.deadLetters("--reason", "loop")).toHaveLength(1);
  hanging.behaviour = () => 202;
  await hanging.stop();
  await settled(user, "broker/b");
});

test("with the dead-letter store full, events wait past the cap", async ({ defer, service }) => {
  const mesh = await startUp(defer, ["--max-dead-letters", "2"]);
  const user = new User(mesh.url);
  const [subscriber, other] = [await service(), await service()];
  await user.apply(
    broker("b"),
    trigger("t", "b", at(subscriber), capped(1)),
    trigger("other", "b", at(other)),
  );
  await user.must(["pause", "trigger/t"]);
  await fill(user, "t", ["in"]);

  await sendTyped(user, ids(200));

  await expect.poll(() => other.calls).toHaveLength(201);
  await user.must(["resume", "trigger/t"]);
  await user.drained("broker/b");
  const dead = eventIdsOf(await user.deadLetters());
  expect(dead).toHaveLength(2);
  expect(subscriber.ids.concat(dead).toSorted()).toEqual([...ids(200), "in"].toSorted());
  expect(linesWith(mesh, "grows past its maxBacklog")).toHaveLength(1);
});

test("an event that is routed again stays what it was, a copy or a letter", async ({
  defer,
  service,
}) => {
  const data = ["--data", await scratchFolder(defer)];
  const first = await startUp(defer, [...data, "--max-backlog", "10"]);
  const user = new User(first.url);
  const subscriber = await service();
  const to = (name: string, spec: object) =>
    trigger(name, "b", { uri: `${subscriber.url}/${name}` }, spec);
  const takesAll = { filters: [{ any: [{ exact: { type: "one" } }, { exact: { type: "all" } }] }] };
  await user.apply(
    broker("b"),
    to("filler", ofType("filler")),
    to("full", { ...takesAll, ...capped(1) }),
    to("left", { ...ofType("all"), ...capped(1) }),
    to("right", { ...ofType("all"), ...capped(1) }),
  );
  await user.must(["pause", "broker/b"]);
  await fill(user, "filler", ids(8, "filler-"));
  await fill(user, "full", ["one"]);

  // The Broker has room for one more copy, so the router stops with this event half done.
  await sendTyped(user, ["all"]);
  await expect.poll(() => user.deadLetters()).toHaveLength(1);
  await expect
    .poll(async () => (await backlogOf(user, "left")) + (await backlogOf(user, "right")))
    .toBe(1);
  await user.apply(to("full", { ...takesAll, ...capped(5) }));
  await first.process.stop();
  user.url = (await startUp(defer, [...data, "--max-backlog", "100"])).url;

  await expect
    .poll(async () => (await backlogOf(user, "left")) + (await backlogOf(user, "right")))
    .toBe(2);
  await user.must(["resume", "broker/b"]);
  await user.drained("broker/b");
  const paths = subscriber.calls.filter(({ id }) => id === "all").map(({ path }) => path);
  expect(paths.toSorted()).toEqual(["/left", "/right"]);
  expect(await user.deadLetters()).toMatchObject([{ subscription: "full" }]);
});

test("of 50 customers, 6 that are dead for good hold up none of the others", async ({
  defer,
  service,
}) => {
  const [cap, rounds, perRound] = [20, 20, 5];
  // Without their caps, the six would fill the Broker after 67 events each.
  const mesh = await startUp(defer, ["--max-backlog", "400"]);
  await startServer(defer, ["serve", "subscription", "--nats", mesh.nats]);
  const user = new User(mesh.url);
  const [healthy, refusing] = [await service(), await service()];
  const [failing, hanging] = [await service(() => 503), await service(() => undefined)];
  await refusing.stop();
  const customers = ids(50, "c");
  const dead = { c0: refusing, c1: refusing, c2: failing, c3: failing, c4: hanging, c5: healthy };
  await user.apply(
    broker("b", capped(cap, { retryFor: "24h", backoffMax: "1s" })),
    ...customers.map((name) => trigger(name, "b", at(dead[name] ?? healthy), ofType(name))),
  );
  await user.must(["pause", "trigger/c5"]);

  const sent: string[] = [];
  for (let round = 1; round <= rounds; round++) {
    const batch = customers.flatMap((name) => ids(perRound, `${name}-${round}-`));
    sent.push(...batch);
    await sendTyped(user, batch);
    await expect.poll(() => new Set(healthy.ids).size).toBe(44 * perRound * round);
  }

  const backlogs = async () => Promise.all(Object.keys(dead).map((name) => backlogOf(user, name)));
  const accounted = async () =>
    (await backlogs()).reduce((sum, each) => sum + each, (await user.deadLetters()).length);
  await expect.poll(accounted).toBe(6 * perRound * rounds);
  for (const backlog of await backlogs()) {
    expect(backlog).toBeGreaterThanOrEqual(cap);
    expect(backlog).toBeLessThanOrEqual(2 * cap);
  }
  const letters = await user.deadLetters();
  for (const { reason, subscription, event } of letters) {
    expect([reason, subscription in dead, event.type]).toEqual(["overflow", true, subscription]);
  }

  // Every event is a dead letter or is delivered once the six are back, and none is both.
  await user.apply(
    ...Object.keys(dead).map((name) => trigger(name, "b", at(healthy), ofType(name))),
  );
  await hanging.stop();
  await user.must(["resume", "trigger/c5"]);
  await user.drained("broker/b");
  expect([...new Set(healthy.ids)].concat(eventIdsOf(letters)).toSorted()).toEqual(sent.toSorted());
});

test("an overflow shows in its run's timeline, and a replay goes on from there", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  await user.apply(broker("b"), trigger("t", "b", at(await service()), capped(1)));
  await user.must(["pause", "trigger/t"]);
  await fill(user, "t", ["first"]);

  const run = await support.send("broker/b", "second");

  await expect.poll(() => support.story(run)).toEqual(["b delivered", "t dead -"]);
  expect((await support.api.timeline(run)).deliveries).toMatchObject([
    { matched: ["t"] },
    { attempts: [{ number: 0, reason: "overflow" }], deadLetter: { state: "stored" } },
  ]);
  expect((await support.search({ target: "trigger/t" })).ids).toEqual(["second", "first"]);
  await user.must(["dead", "replay", "trigger/t", "--all"]);
  await user.must(["resume", "trigger/t"]);
  await user.drained("trigger/t");
  expect(await support.stateOf(run)).toBe("done");
  expect(await support.api.resend({ ...support.nameOf("trigger/t"), run })).toMatchObject({
    done: 1,
  });
});

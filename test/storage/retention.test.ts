import { expect } from "vitest";
import { jsonEvent, sendMany } from "../harness/events.ts";
import { haltable } from "../harness/inspection.ts";
import {
  at,
  broker,
  channel,
  eventHeaders,
  ids,
  ofType,
  startNats,
  startServer,
  subscription,
  test,
  trigger,
  User,
} from "../harness/index.ts";
import { startInspected } from "../harness/streams.ts";

const BRIEFLY = ["--dedupe-window", "200ms", "--history", "0"];
const LATER = { delivery: { retry: 1, backoffDelay: "1h" } };
const sorted = (values: string[]) => [...new Set(values)].toSorted();

const waitingIn = async (user, target) =>
  JSON.parse(await user.must(["find", target, "--where", "source=test", "-o", "json"]))
    .map(({ id, state }) => `${id} ${state}`)
    .toSorted();

test("finished events are kept, and count as no backlog", async ({ user, nats, service }) => {
  const subscriber = await service();
  await user.apply(channel("c"), subscription("s", "c", at(subscriber)));
  const stream = await user.streamOf("c");

  await sendMany(user, "channel/c", ids(100));
  await user.drained("channel/c");

  const { state } = (await nats.request(`$JS.API.STREAM.INFO.${stream}`)).json<{ state: object }>();
  expect(state).toMatchObject({ messages: 100 });
  expect(await user.must(["describe", "channel/c"])).toContain(" 0 waiting");
  expect(await waitingIn(user, "channel/c")).toEqual([]);
  await user.must(["delete", "channel/c"]);
});

test("after the window, one purge removes them, and none that a reader waits for", async ({
  defer,
  service,
}) => {
  const { user, nats, stateOf } = await startInspected(defer, ...BRIEFLY);
  const [first, second] = [await service(), await service()];
  await user.apply(
    channel("c"),
    subscription("a", "c", at(first)),
    subscription("b", "c", at(second)),
  );
  const stream = await user.streamOf("c");
  const purges = nats.subscribe(`$JS.API.STREAM.PURGE.${stream}`);
  await sendMany(user, "channel/c", ids(300, "both"));
  await user.drained("channel/c");
  await user.must(["pause", "subscription/b"]);

  await sendMany(user, "channel/c", ids(200));

  await expect.poll(() => stateOf(stream)).toMatchObject({ messages: 200, first_seq: 301 });
  expect(purges.getReceived()).toBeGreaterThan(0);
  await user.must(["resume", "subscription/b"]);
  await expect.poll(() => stateOf(stream)).toMatchObject({ messages: 0 });
  expect(sorted(second.ids)).toEqual(sorted([...ids(300, "both"), ...ids(200)]));
});

test("no purge takes the last event, as the server would then purge all that comes", async ({
  defer,
  service,
}) => {
  const { user, nats, stateOf } = await startInspected(defer, ...BRIEFLY);
  await user.apply(channel("c"), subscription("s", "c", at(await service())));
  const stream = await user.streamOf("c");
  const firstKept: number[] = [];
  nats.subscribe(`$JS.API.STREAM.PURGE.${stream}`, {
    callback: (_error, request) => void firstKept.push(request.json<{ seq: number }>().seq),
  });
  await user.must(["pause", "channel/c"]);
  await sendMany(user, "channel/c", ids(50));

  await user.must(["resume", "channel/c"]);

  await expect.poll(() => stateOf(stream)).toMatchObject({ messages: 0, last_seq: 50 });
  expect(Math.max(...firstKept)).toBe(50);
});

test("a resend is dropped although its event was trimmed early", async ({ defer, service }) => {
  const { user, stateOf } = await startInspected(defer, "--max-backlog", "20");
  const subscriber = await service();
  await user.apply(channel("c"), subscription("s", "c", at(subscriber)));
  const stream = await user.streamOf("c");
  const keyed = { ...eventHeaders("keyed"), "idempotency-key": "k" };
  await user.post("channel/c", keyed, "{}");
  for (const round of ids(4, "r")) {
    await user.send("channel/c", ...ids(10, `${round}-`));
    await user.drained("channel/c");
  }
  await expect.poll(async () => (await stateOf(stream)).first_seq).toBeGreaterThan(1);

  expect(await user.post("channel/c", keyed, "{}")).toMatchObject({ status: 202 });

  await user.drained("channel/c");
  expect(subscriber.ids.filter((id) => id === "keyed")).toHaveLength(1);
});

test.for([
  ["is still in its call", undefined],
  ["waits for a retry", 503],
] as const)(
  "an event that %s stays, while all around it go",
  async ([, answer], { defer, service }) => {
    const { user, stateOf } = await startInspected(defer, ...BRIEFLY);
    const subscriber = await service(({ id }) => (id === "e3" ? answer : 202));
    await user.apply(channel("c"), subscription("s", "c", at(subscriber), LATER));
    const stream = await user.streamOf("c");

    await sendMany(user, "channel/c", ids(600));

    await expect.poll(() => stateOf(stream)).toMatchObject({ messages: 1, first_seq: 4 });
    expect(await waitingIn(user, "channel/c")).toEqual(["e3 inProgress"]);
  },
);

test("find tells unfinished events from the finished ones that are kept among them", async ({
  user,
  service,
}) => {
  const subscriber = await service(({ id }) =>
    id === "e7" ? undefined : id.endsWith("3") ? 503 : 202,
  );
  await user.apply(channel("c"), subscription("s", "c", at(subscriber), LATER));

  await sendMany(user, "channel/c", ids(30));

  await expect.poll(() => user.must(["describe", "channel/c"])).toContain(" 4 waiting");
  expect(await waitingIn(user, "channel/c")).toEqual(
    ["e13", "e23", "e3", "e7"].map((id) => `${id} inProgress`),
  );
  expect((await user.cli(["delete", "channel/c"])).stderr).toContain("4 undelivered events");
});

test("one event that waits for a retry does not make its channel fill", async ({
  defer,
  service,
}) => {
  const { mesh, user } = await startInspected(defer, "--max-backlog", "50");
  const subscriber = await service(({ id }) => (id === "stuck" ? 503 : 202));
  await user.apply(channel("c"), subscription("s", "c", at(subscriber), LATER));
  await user.send("channel/c", "stuck");

  for (const round of ids(20, "r")) {
    await sendMany(user, "channel/c", ids(25, `${round}-`));
    await expect.poll(() => subscriber.ids).toEqual(expect.arrayContaining(ids(25, `${round}-`)));
  }

  await expect.poll(() => waitingIn(user, "channel/c")).toEqual(["stuck inProgress"]);
  expect(mesh.process.stderr).toContain("removed before --dedupe-window is over");
});

test("nor does a paused Trigger make its Broker fill", async ({ defer, service }) => {
  const { user } = await startInspected(defer, "--max-backlog", "50");
  const [paused, busy] = [await service(), await service()];
  await user.apply(
    broker("b"),
    trigger("paused", "b", at(paused), ofType("rare")),
    trigger("idle", "b", at(paused), ofType("never")),
    trigger("busy", "b", at(busy), ofType("test.event")),
  );
  await user.must(["pause", "trigger/paused"]);
  const rare = (id) => user.post("broker/b", { ...eventHeaders(id), "ce-type": "rare" }, "{}");

  for (const round of ids(15, "r")) {
    await rare(round);
    await sendMany(user, "broker/b", ids(25, `${round}-`));
    await expect.poll(() => busy.ids).toEqual(expect.arrayContaining(ids(25, `${round}-`)));
  }

  await user.must(["resume", "trigger/paused"]);
  await user.drained("broker/b");
  expect(sorted(paused.ids)).toEqual(sorted(ids(15, "r")));
});

test("--max-backlog counts unfinished events, and stops a NATS producer at twice that", async ({
  defer,
  service,
}) => {
  const { user, nats } = await startInspected(defer, "--max-backlog", "20");
  const subscriber = await service();
  await user.apply(channel("c"), subscription("s", "c", at(subscriber)));
  const keyed = { ...eventHeaders("keyed"), "idempotency-key": "k" };
  await sendMany(user, "channel/c", ids(15, "done"));
  await user.drained("channel/c");
  await user.must(["pause", "channel/c"]);

  await user.send("channel/c", ...ids(19));
  expect(await user.post("channel/c", keyed, "{}")).toMatchObject({ status: 202 });
  expect(await user.post("channel/c", eventHeaders("over"), "{}")).toMatchObject({ status: 429 });
  expect(await user.post("channel/c", keyed, "{}")).toMatchObject({ status: 202 });

  const stored: string[] = [];
  for (const id of ids(25, "nats")) {
    const answer = await nats.request(user.subjectOf("channel/c"), JSON.stringify(jsonEvent(id)));
    if (!answer.json<{ error?: object }>().error) stored.push(id);
  }
  expect(stored.length).toBeLessThanOrEqual(20);
  await user.must(["resume", "channel/c"]);
  await user.drained("channel/c");
  expect(subscriber.ids.toSorted()).toEqual(
    sorted([...ids(15, "done"), ...ids(19), "keyed", ...stored]),
  );
});

test("a trim that is held up spares what was stored meanwhile", async ({ defer, service }) => {
  const { url } = await startNats(defer);
  const serve = (name, ...args) => startServer(defer, ["serve", name, "--nats", url, ...args]);
  const [gateway] = await Promise.all([serve("gateway", ...BRIEFLY), serve("subscription")]);
  const trimmer = await haltable(defer, gateway, "channel");
  const [user, subscriber] = [new User(gateway.url), await service()];
  await user.apply(channel("c"), subscription("s", "c", at(subscriber)));

  const halted = trimmer.haltAt("STREAM.PURGE.millrace_channel");
  await user.send("channel/c", ...ids(2, "finished"));
  const goOn = await halted;
  await user.must(["pause", "channel/c"]);
  await user.send("channel/c", ...ids(3));
  // Its next request comes after the purge has been answered.
  const purged = trimmer.haltAt("STREAM.INFO.millrace_channel");
  goOn();
  (await purged)();

  await user.must(["resume", "channel/c"]);
  await user.drained("channel/c");
  expect(sorted(subscriber.ids)).toEqual([...ids(3), ...ids(2, "finished")]);
});

import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { parse } from "yaml";
import { create, request } from "../harness/control.ts";
import { jsonEvent, STRUCTURED, sendMany } from "../harness/events.ts";
import {
  at,
  channel,
  eventHeaders,
  ids,
  parallel,
  replying,
  sequence,
  startNats,
  startServer,
  subscription,
  test,
  User,
} from "../harness/index.ts";
import { haltableGateway, spawnAs, startTail } from "../harness/inspection.ts";

const LATER = { delivery: { retry: 1, backoffDelay: "1h" } };

const found = async (user, target, ...args) =>
  JSON.parse(await user.must(["find", target, "-o", "json", "--where", "source=test", ...args]));
const placesOf = (findings) =>
  findings
    .map(({ id, state, step, subscription: name }) => `${id} ${state} at ${step ?? name}`)
    .toSorted();
const linesOf = ({ stdout }) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("find says what it knows of each reader of a Channel, and takes nothing from them", async ({
  user,
  service,
  nats,
}) => {
  const picky = await service(({ id }) => ({ e1: 503, e3: 400 })[id] ?? 202);
  const [paused, late] = [await service(), await service()];
  await user.apply(
    channel("c"),
    subscription("picky", "c", at(picky), LATER),
    subscription("paused", "c", at(paused)),
  );
  await user.must(["pause", "subscription/paused"]);
  await user.send("channel/c", ...ids(4));
  await user.apply(subscription("late", "c", at(late)));
  await user.must(["pause", "subscription/late"]);
  await nats.request(user.subjectOf("channel/c"), JSON.stringify(jsonEvent("e4")));
  const { consumers } = await jetstreamManager(nats);
  const address = [
    await user.streamOf("c"),
    (await user.get("Subscription", "picky")).metadata.uid,
  ] as const;
  await expect
    .poll(() => consumers.info(...address))
    .toMatchObject({ num_pending: 0, num_ack_pending: 1 });

  expect(placesOf(await found(user, "channel/c"))).toEqual(
    [
      ...ids(5).map((id) => `${id} waiting at paused`),
      "e1 inProgress at picky",
      "e3 dead at picky",
      "e4 waiting at late",
    ].toSorted(),
  );

  await user.must(["resume", "subscription/paused"]);
  await user.must(["resume", "subscription/late"]);
  await user.drained("subscription/paused");
  await user.drained("subscription/late");
  expect([paused.ids.toSorted(), late.ids, picky.ids.toSorted()]).toEqual([ids(5), ["e4"], ids(5)]);
  const [letter] = await user.deadLetters();
  const where = { namespace: user.namespace, kind: "Subscription", subscription: "picky" };
  const event = { source: "test", type: "test.event", run: expect.any(String), ...where };
  expect(
    parse(await user.must(["find", "channel/c", "--where", "type=test.event", "-o", "yaml"])),
  ).toEqual([
    { id: "e1", state: "inProgress", ...event, retry: expect.objectContaining({ attempts: 1 }) },
    {
      id: "e3",
      state: "dead",
      ...event,
      deadLetter: { id: letter.id, reason: "status", code: 400 },
    },
  ]);
});

test("find sees replays, and not what is past a removed branch's cutoff", async ({
  user,
  service,
}) => {
  const filter = await service(({ id, attempt }) => (id === "dead" && attempt === 1 ? 400 : 503));
  const kept = { name: "kept", subscriber: at(await service()) };
  const removed = {
    name: "removed",
    filter: at(filter),
    subscriber: at(await service()),
    ...LATER,
  };
  await user.apply(parallel("p", [kept, removed]));
  await user.send("parallel/p", "before", "dead");
  await expect.poll(() => user.deadLetters()).toHaveLength(1);
  await user.apply(parallel("p", [kept]));
  await user.must(["pause", "parallel/p"]);
  await user.send("parallel/p", "after");
  await user.must(["dead", "replay", "parallel/p", "--step", "removed"]);

  const stepsOf = (findings) => findings.map(({ id, step }) => `${id} at ${step}`).toSorted();
  const former = ["before at removed (filter)", "dead at removed (filter)"];
  expect(stepsOf(await found(user, "parallel/p"))).toEqual(["after at kept (filter)", ...former]);
  expect(stepsOf(await found(user, "parallel/p", "--step", "removed"))).toEqual(former);
});

test("a find that is cut off leaves nothing behind", async ({
  defer,
  mesh,
  user,
  service,
  nats,
}) => {
  const subscriber = await service();
  await user.apply(channel("c"), subscription("s", "c", at(subscriber)));
  await user.must(["pause", "channel/c"]);
  await sendMany(user, "channel/c", ids(200));
  const [{ streams }, stream] = [await jetstreamManager(nats), await user.streamOf("c")];
  const state = async () => (await streams.info(stream)).state;
  const second = await haltableGateway(defer, mesh, user.namespace);
  const startFind = async () => {
    const halted = second.haltAt("CONSUMER.MSG.NEXT.millrace_channel");
    const client = spawnAs(defer, second.user, ["find", "channel/c", "--where", "id=e199"]);
    return { client, goOn: await halted };
  };

  const { client, goOn } = await startFind();
  // The Subscription's, the one that keeps finished events, and the scan's.
  expect(await state()).toMatchObject({ consumer_count: 3 });
  await client.stop("SIGKILL");
  goOn();
  await expect.poll(state).toMatchObject({ consumer_count: 2, messages: 200 });

  await startFind();
  await second.process.stop("SIGKILL");
  await user.apply(subscription("s", "c", at(subscriber), { delivery: { retry: 1 } }));
  expect((await user.get("Channel", "c")).status.subscribers).toHaveLength(1);
  await user.must(["resume", "channel/c"]);
  await expect.poll(state).toMatchObject({ consumer_count: 2 });
  await user.drained("channel/c");
  expect(subscriber.ids.toSorted()).toEqual(ids(200).toSorted());
});

test("tail shows steps, dead letters and replays, through an edit, and consumes nothing", async ({
  defer,
  user,
  service,
}) => {
  const [first, added] = [await service(replying), await service(replying)];
  const last = await service(({ attempt }) => (attempt === 1 ? 422 : 202));
  const steps = Object.entries({ first, added, last }).map(([name, each]) => ({
    name,
    ...at(each),
  }));
  await user.apply(sequence("flow", [steps[0], steps[2]]));
  const [whole, one] = await Promise.all([
    startTail(defer, user, ["tail", "sequence/flow", "-o", "json"]),
    startTail(defer, user, ["tail", "sequence/flow", "--step", "last", "--count", "1"]),
  ]);
  await user.apply(sequence("flow", steps));

  const headers = { ...eventHeaders("a"), "idempotency-key": "once" };
  for (const _ of ids(2)) await user.post("sequence/flow", headers, '{"n":\n9007199254740993}');
  await whole.printed(/"dead"/);
  await user.must(["dead", "replay", "--all"]);
  await user.drained("sequence/flow");
  await user.must(["delete", "sequence/flow"]);

  expect([await whole.exited, await one.exited]).toEqual([1, 0]);
  expect(linesOf(whole).map(({ state, step, event }) => `${event.id} ${state} ${step}`)).toEqual([
    "a accepted first",
    "a accepted added",
    "a accepted last",
    "a dead last",
    "a replayed last",
  ]);
  expect(whole.stdout.match(/9007199254740993/g)).toHaveLength(5);
  expect(whole.stderr).toContain("sequence/flow was deleted");
  expect(one.stdout).toMatch(/^[\d:]{8} +step last +a +test.event +\{"n": 9007199254740993\}\n$/);
  expect([first.ids, added.ids, last.ids]).toEqual([["a"], ["a"], ["a", "a"]]);
});

test("a tail that falls behind is told how many it missed, and holds nobody up", async ({
  defer,
  user,
  service,
}) => {
  const [one, two] = [await service(), await service()];
  await user.apply(
    channel("c"),
    subscription("one", "c", at(one)),
    subscription("two", "c", at(two)),
  );
  const tail = await startTail(defer, user, ["tail", "channel/c"]);

  tail.signal("SIGSTOP");
  // It fits under the `max_payload` that a NATS has by default.
  const data = `"${"x".repeat(900_000)}"`;
  for (const id of ids(40)) {
    expect(await user.post("channel/c", eventHeaders(id), data)).toMatchObject({ status: 202 });
  }
  await user.drained("channel/c");
  tail.signal("SIGCONT");
  const [, missed] = await tail.printed(/missed (\d+) events/, "stderr");
  await user.send("channel/c", "later");
  await tail.printed(/later.*\n/);
  await user.drained("channel/c");

  expect(tail.stdout.match(/ e\d+ /g)).toHaveLength(40 - Number(missed));
  expect([one.calls.length, two.calls.length]).toEqual([41, 41]);
});

test("streams from before there was a tail gain it", async ({ defer, service }) => {
  const nats = await startNats(defer);
  const old = await startServer(defer, ["up", "--nats", nats.url]);
  await new User(old.url).apply(sequence("flow", [at(await service(() => 400))]));
  await old.process.stop();
  const connection = await connect({ servers: nats.url });
  defer(() => connection.close());
  const { streams } = await jetstreamManager(connection);
  const echoing = async () =>
    (await streams.list().next()).filter(({ config }) => config.republish?.dest.includes(".tail."));
  for (const { config } of await echoing())
    await streams.update(config.name, { republish: undefined });
  expect(await echoing()).toEqual([]);

  const mesh = await startServer(defer, ["up", "--nats", nats.url]);
  const user = new User(mesh.url);
  await expect.poll(echoing).toHaveLength(2);
  const tail = await startTail(defer, user, ["tail", "sequence/flow"]);
  await user.send("sequence/flow", "a");
  await tail.printed(/step 0 +a [^]*step 0 +dead letter 1 \(400\) +a /);

  expect(await mesh.process.stop()).toBe(0);
  expect(await tail.exited).toBe(1);
  expect(tail.stderr).toContain("the gateway is stopping");
});

test("control characters never reach the terminal raw", async ({ defer, user, service }) => {
  const NOISE = "\u001b[2J\u0007\r\u007f\u009b\u202e";
  await user.apply(sequence("flow", [at(await service(() => ({ status: 400, body: NOISE })))]));
  const tails = await Promise.all(
    [[], ["-o", "json"]].map((format) =>
      startTail(defer, user, ["tail", "sequence/flow", "--count", "6", ...format]),
    ),
  );
  const marked = {
    type: "t\u202e",
    subject: "s\u202e",
    datacontenttype: "text/plain",
    data: NOISE,
  };
  for (const id of ids(3, "\u202e"))
    await user.post("sequence/flow", STRUCTURED, JSON.stringify(jsonEvent(id, marked)));
  await expect
    .poll(async () => JSON.stringify((await user.get("Sequence", "flow")).status))
    .toContain("Failing");
  await Promise.all(tails.map(({ exited }) => exited));

  const find = ["find", "sequence/flow", "--where", `data=${NOISE}`];
  const showing = [
    find,
    [...find, "-o", "json"],
    [...find, "-o", "yaml"],
    ["describe", "sequence/flow"],
    ["dead", "list", "--code", "400"],
  ];
  const others = [
    ["get"],
    [...find, "--step", NOISE],
    ["tail", "sequence/flow", "--where", NOISE],
    ["dead", "list", "--since", NOISE],
  ];
  const runs = await Promise.all([...showing, ...others].map((args) => user.cli(args)));

  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0, 0, 1, 2, 2]);
  for (const { stdout, stderr } of [...runs, ...tails])
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  for (const { stdout } of [...runs.slice(0, showing.length), ...tails])
    expect(stdout).toContain("\\u202e");
  expect(linesOf(tails[1])[0].event.data).toBe(NOISE);
});

test("a name, a step or a field that is wrong is refused", async ({ user }) => {
  await create(user, sequence("flow", [{ name: "charge", ref: "till" }]));
  const where = ["--where", "id=a"];
  const cases: [string[], number, RegExp][] = [
    [["find", "sequence/flow"], 2, /--where/],
    [["find", "sequence/flow", "--where", "order.id=1"], 2, /data\.PATH/],
    [["find", "sequence/folw", ...where], 1, /sequence\/folw does not exist/],
    [["tail", "sequence/folw"], 1, /sequence\/folw does not exist/],
    [["tail", "sequence/flow", "--step", "ship"], 1, /no step "ship"; it has charge/],
    [["dead", "purge", "sequence/flow", "--step", "ship"], 1, /no step "ship"; it has charge/],
    [["dead", "purge", "--step", "charge"], 2, /--step needs the name of one flow/],
    [["dead", "replay", "--all", "--data", "{}"], 2, /one dead letter/],
  ];

  const runs = await Promise.all(cases.map(([args]) => user.cli(args)));

  expect(runs).toEqual(
    cases.map(([, code, words]) => ({ code, stdout: "", stderr: expect.stringMatching(words) })),
  );
  const purge = await request("POST", `${user.url}/millrace/v1/dead-letters/purge`, { code: 400 });
  expect(purge).toMatchObject({ status: 400, body: { message: expect.stringContaining("code") } });
});

import type { ServerResponse } from "node:http";
import { expect } from "vitest";
import {
  AWAITING_SINK,
  attributesOf,
  base64,
  eventIdsOf,
  jsonEvent,
  STRUCTURED,
  settled,
  sendMany,
} from "../harness/events.ts";
import {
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

const oneStep = (step, delivery = {}) => sequence("flow", [{ ...at(step), delivery }]);
const into = (sink) => ({ delivery: { deadLetterSink: at(sink) } });
const dead = (user, ...args) => user.must(["dead", ...args]);
const listed = async (user, ...args) => JSON.parse(await dead(user, "list", "-o", "json", ...args));
const takenFlags = async (user) => (await user.deadLetters()).map((each) => each.takenBySink);

/** Six letters, e0 to e5 in that order. The sink has taken the even ones and refused the rest. */
async function sixLetters(user, service) {
  const step = await service(({ id }) => ({ status: 422, body: `no such order: ${id}` }));
  const sink = await service(({ id }) => (Number(id.slice(1)) % 2 === 0 ? 202 : 400));
  await user.apply(oneStep(step, into(sink).delivery));
  for (const id of ids(6)) {
    await user.send("sequence/flow", id);
    await expect.poll(() => sink.ids).toContain(id);
  }
  await settled(user, "sequence/flow");

  const letters = await user.deadLetters();
  expect(letters.map((each) => each.takenBySink)).toEqual([true, false, true, false, true, false]);
  step.behaviour = () => 202;
  step.calls.length = 0;
  return { step, letterIds: letters.map(({ id }) => id) };
}

test("a sink that comes up late gets the letter, and the subscriber is left alone", async ({
  user,
  service,
}) => {
  const [step, sink] = [await service(), await service()];
  await user.apply(oneStep(step, { retry: 1, backoffDelay: "10ms", deadLetterSink: at(sink) }));
  await Promise.all([step.stop(), sink.stop()]);

  await user.send("sequence/flow", "a");
  await expect
    .poll(() => user.deadLetters())
    .toMatchObject([{ reason: "network", code: 500, attempts: 2, takenBySink: false }]);
  await Promise.all([step.start(), sink.start()]);
  await expect.poll(() => sink.ids).toEqual(["a"]);
  await settled(user, "sequence/flow");

  const { knativeerrordata } = attributesOf(sink.calls[0]);
  expect(atob(String(knativeerrordata))).toMatch(/^dispatch error: .*ECONNREFUSED/);
  expect(step.calls).toEqual([]);
  expect(await takenFlags(user)).toEqual([true]);
});

test("two subscribers that share a sink each send it their own failure", async ({
  user,
  service,
}) => {
  const refusing = await service(() => ({ status: 400, body: "not for me" }));
  const [broken, sink] = [await service(() => 500), await service()];
  await user.apply(
    channel("in", into(sink)),
    subscription("refusing", "in", { uri: `${refusing.url}/orders?x=1` }),
    subscription("broken", "in", { uri: `${broken.url}/orders` }),
  );

  await user.send("channel/in", "a");
  await expect.poll(() => sink.ids).toEqual(["a", "a"]);

  const failure = (knativeerrordest, knativeerrorcode, body) =>
    jsonEvent("a", { knativeerrordest, knativeerrorcode, knativeerrordata: base64(body) });
  expect(sink.calls.map(attributesOf)).toEqual(
    expect.arrayContaining([
      failure(`${refusing.url}/orders?x=1`, "400", "not for me"),
      failure(`${broken.url}/orders`, "500", ""),
    ]),
  );
  expect(sink.calls.map(({ body }) => body.toString())).toEqual(['{"id":"a"}', '{"id":"a"}']);
  expect(sink.calls[0].headers.prefer).toBeUndefined();
});

test("a sink is retried past the step's own retries, until it refuses for good", async ({
  user,
  service,
}) => {
  const step = await service(() => 500);
  const sink = await service(({ attempt }) => (attempt < 3 ? 503 : 400));
  await user.apply(oneStep(step, into(sink).delivery));

  await user.send("sequence/flow", "a");
  await expect.poll(() => sink.calls.length).toBeGreaterThanOrEqual(3);
  await settled(user, "sequence/flow");

  expect([step.calls.length, sink.calls.length]).toEqual([1, 3]);
  expect(await user.deadLetters()).toMatchObject([{ code: 500, takenBySink: false }]);
});

test("a sink that hangs delays no other sink, and no event", async ({ user, service }) => {
  const step = await service(({ id }) => (id === "good" ? 202 : 500));
  const [hung, healthy] = [await service(() => undefined), await service()];
  await user.apply(
    channel("in"),
    subscription("one", "in", at(step), into(hung)),
    subscription("two", "in", at(step), into(healthy)),
  );

  await sendMany(user, "channel/in", ids(100));
  await expect.poll(() => healthy.ids.toSorted()).toEqual(ids(100).toSorted());
  await expect.poll(() => hung.calls.length).toBeGreaterThan(0);
  await user.send("channel/in", "good");

  await expect.poll(() => step.ids.filter((id) => id === "good")).toHaveLength(2);
  expect(await user.must(["describe", "subscription/one"])).toContain(AWAITING_SINK);
});

test("a Channel can be the sink, also of an event with all the attributes that fit", async ({
  user,
  service,
}) => {
  const step = await service(() => ({ status: 500, body: "x".repeat(1_000) }));
  const reader = await service();
  await user.apply(
    oneStep(step, { deadLetterSink: ref("Channel", "failed") }),
    channel("failed"),
    subscription("reader", "failed", at(reader)),
  );
  const long = "x".repeat(32 * 1024 - 200);

  await user.send("sequence/flow", "small");
  await user.post("sequence/flow", { ...eventHeaders("large"), "ce-long": long }, "{}");
  await settled(user, "sequence/flow");
  await user.drained("channel/failed");

  expect(reader.ids.toSorted()).toEqual(["large", "small"]);
  expect(reader.calls.map(attributesOf)).toMatchObject([
    { knativeerrorcode: "500" },
    { knativeerrorcode: "500" },
  ]);
  expect(await takenFlags(user)).toEqual([true, true]);
});

test("error attributes are overwritten in the letter, and come back on replay", async ({
  user,
  service,
}) => {
  const [step, sink] = [await service(() => ({ status: 500, body: "new" })), await service()];
  await user.apply(oneStep(step, { format: "json", deadLetterSink: at(sink) }));
  const event = jsonEvent("a", {
    knativeerrordest: "http://earlier.test/",
    knativeerrorcode: 418,
    // Only its name resembles ours. Stored twice, it would not fit in a dead letter.
    knativeerrorstack: "x".repeat(31_000),
  });

  await user.post("sequence/flow", STRUCTURED, JSON.stringify(event));
  await expect.poll(() => sink.ids).toEqual(["a"]);
  step.behaviour = () => 202;
  await dead(user, "replay", "--all");
  await expect.poll(() => step.ids).toEqual(["a", "a"]);

  expect(JSON.parse(sink.calls[0].body.toString())).toEqual({
    ...event,
    knativeerrordest: expect.stringContaining(step.url),
    knativeerrorcode: 500,
    knativeerrordata: base64("new"),
  });
  expect(JSON.parse(step.calls[1].body.toString())).toEqual(event);
});

test("list and show find letters whether or not a sink has taken them", async ({
  user,
  service,
}) => {
  const { letterIds } = await sixLetters(user, service);

  const rows = (await dead(user, "list", "sequence/flow")).trimEnd().split("\n");
  expect(rows).toHaveLength(7);
  expect(rows[1]).toMatch(new RegExp(`^${letterIds[0]} .* step 0 +e0 +1 +422 no such order`));
  expect(eventIdsOf(await listed(user, "--limit", "3"))).toEqual(["e3", "e4", "e5"]);
  expect(await listed(user, "--id", letterIds[0], "--id", letterIds[3])).toMatchObject([
    { id: letterIds[0], code: 422, event: { id: "e0", data: { id: "e0" } } },
    { id: letterIds[3], time: expect.stringMatching(/^\d{4}-.*Z$/), event: { id: "e3" } },
  ]);
  expect(await listed(user, "sequence/other")).toEqual([]);

  expect(await dead(user, "show")).toMatch(/no such order: e5.*none has taken it.*\{"id":"e5"\}/s);
  expect(await dead(user, "show", "--id", letterIds[2])).toMatch(/order: e2.*sink +has taken it/s);
});

test.for([
  ["replay", "replayed"],
  ["purge", "purged"],
])(
  "%s takes the letters that are named, and no others",
  async ([verb, done], { user, service }) => {
    const { step, letterIds } = await sixLetters(user, service);
    const left = async () => eventIdsOf(await user.deadLetters());

    expect((await user.cli(["dead", verb])).code).toBe(2);
    expect(await dead(user, verb, "--all", "--dry-run")).toBe(`6 dead letters would be ${done}\n`);

    const byId = ["--id", letterIds[0], "--id", letterIds[1]];
    expect(await dead(user, verb, ...byId)).toBe(`2 dead letters ${done}\n`);
    expect((await user.cli(["dead", verb, ...byId])).code).toBe(1);
    expect(await dead(user, verb, "--limit", "2")).toBe(`2 dead letters ${done}\n`);
    expect(await left()).toEqual(["e2", "e3"]);

    expect(await dead(user, verb, "sequence/flow", "--all")).toBe(`2 dead letters ${done}\n`);
    await user.drained("sequence/flow");
    expect(await left()).toEqual([]);
    expect(step.ids.toSorted()).toEqual(verb === "replay" ? ids(6) : []);
  },
);

test("the newest letter is the last to fail, not the last that a sink took", async ({
  user,
  service,
}) => {
  const held: ServerResponse[] = [];
  const sink = await service(({ id }, response) => (id === "old" ? void held.push(response) : 202));
  await user.apply(oneStep(await service(() => 500), into(sink).delivery));
  await user.send("sequence/flow", "old");
  await expect.poll(() => sink.ids).toEqual(["old"]);
  await user.send("sequence/flow", "new");
  await expect.poll(() => takenFlags(user)).toEqual([false, true]);

  held[0].end();
  await settled(user, "sequence/flow");

  expect(eventIdsOf(await listed(user, "--limit", "1"))).toEqual(["new"]);
});

test.for(["replay", "purge"])(
  "a letter does not come back when its sink takes it after a %s",
  async (verb, { user, service }) => {
    const held: ServerResponse[] = [];
    const step = await service(({ attempt }) => (attempt === 1 ? 500 : 202));
    const sink = await service(({ id }, response) => (id === "a" ? void held.push(response) : 202));
    await user.apply(oneStep(step, into(sink).delivery));
    await user.send("sequence/flow", "a");
    await expect.poll(() => sink.ids).toEqual(["a"]);

    await dead(user, verb, "--all");
    held[0].end();
    await user.send("sequence/flow", "marker");
    await settled(user, "sequence/flow");

    expect(eventIdsOf(await user.deadLetters())).toEqual(["marker"]);
  },
);

test("a replay that fails again is a new letter, with a fresh budget under today's policy", async ({
  user,
  service,
}) => {
  const step = await service(() => 500);
  await user.apply(oneStep(step));
  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");
  await user.apply(oneStep(step, { retry: 2, backoffDelay: "10ms" }));

  for (const calls of [4, 7]) {
    expect(await dead(user, "replay", "--all")).toBe("1 dead letter replayed\n");
    await user.drained("sequence/flow");
    expect(step.calls).toHaveLength(calls);
  }

  expect(await user.deadLetters()).toMatchObject([{ attempts: 3, event: { id: "a" } }]);
});

test("past 1,000 letters, a list says that it is cut, and --all reaches every one", async ({
  user,
  service,
}) => {
  const all = ids(1_100).toSorted();
  const step = await service(() => 500);
  const sink = await service(({ id }) => (id.endsWith("0") ? 400 : 202));
  await user.apply(oneStep(step, into(sink).delivery));
  await sendMany(user, "sequence/flow", all);
  await settled(user, "sequence/flow");

  const letters = await user.deadLetters();
  const cut = await user.cli(["dead", "list", "-o", "json"]);
  expect(eventIdsOf(letters)).toEqual(all);
  expect(eventIdsOf(JSON.parse(cut.stdout))).toEqual(eventIdsOf(letters.slice(-1_000)));
  expect(cut.stderr).toContain("the newest 1000 of 1100");
  expect(await listed(user, "--id", letters[0].id)).toEqual([letters[0]]);

  step.behaviour = () => 202;
  expect(await dead(user, "purge", "--limit", "50")).toBe("50 dead letters purged\n");
  expect(await dead(user, "replay", "--all")).toMatch(/^1,?050 dead letters replayed/);
  await user.drained("sequence/flow");

  expect(step.ids.slice(all.length).toSorted()).toEqual(eventIdsOf(letters.slice(0, -50)));
  expect(await user.deadLetters()).toEqual([]);
});

test("letters outlive their flow, and can be replayed once it is applied again", async ({
  user,
  service,
}) => {
  const [first, second] = [await service(replying), await service(() => 500)];
  const end = await service();
  const flow = sequence("flow", [at(first), at(second)], { reply: at(end) });
  await user.apply(flow);
  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");

  await user.must(["delete", "sequence/flow"]);
  expect(eventIdsOf(await user.deadLetters("sequence/flow"))).toEqual(["a"]);
  second.behaviour = replying;
  await user.apply(flow);
  await dead(user, "replay", "sequence/flow", "--all");
  await user.drained("sequence/flow");

  expect([first.ids, second.ids, end.ids]).toEqual([["a"], ["a", "a"], ["a"]]);
  expect(await user.deadLetters()).toEqual([]);
});

test("a replay keeps the letter of a Subscription that is gone, and exits with 1", async ({
  user,
  service,
}) => {
  const step = await service(({ attempt }) => (attempt <= 2 ? 500 : 202));
  await user.apply(
    channel("in"),
    subscription("gone", "in", at(step)),
    subscription("stays", "in", at(step)),
  );
  await user.send("channel/in", "a");
  await user.drained("channel/in");
  await user.must(["delete", "subscription/gone"]);

  const { code, stdout, stderr } = await user.cli(["dead", "replay", "--all"]);
  await user.drained("channel/in");

  expect({ code, stdout }).toEqual({ code: 1, stdout: "1 dead letter replayed\n" });
  expect(stderr).toContain("1 dead letter kept: subscription/gone");
  expect(await user.deadLetters()).toMatchObject([{ subscription: "gone" }]);
});

test("filters narrow together, and --limit takes the newest that match", async ({
  user,
  service,
}) => {
  const first = await service((call) => (call.id === "early" ? 422 : echo(call)));
  const second = await service(({ id }) => (id.startsWith("e") ? 400 : 422));
  const sink = await service(({ id }) => (id === "b" ? 202 : 400));
  await user.apply(sequence("flow", [at(first), { name: "charge", ...at(second) }], into(sink)));
  for (const id of ["early", "a", "b", "c"]) {
    await user.send("sequence/flow", id);
    await expect.poll(() => sink.ids).toContain(id);
  }
  // Enough newer letters that those four are beyond the first look back.
  await sendMany(user, "sequence/flow", ids(300));
  await settled(user, "sequence/flow");
  const [early, a, , c] = await user.deadLetters();
  const cases: [string, string[]][] = [
    ["--code 422", ["a", "b", "c", "early"]],
    ["--code 422 --limit 2", ["b", "c"]],
    ["--code 422,503 --step charge", ["a", "b", "c"]],
    ["--step 0 --reason status", ["early"]],
    ["--reason timeout --reason network", []],
    ["--where data.id=b --where type=test.event", ["b"]],
    ["--where data.id=b --where id=a", []],
    [`--code 422 --since ${c.time}`, ["c"]],
    [`--id ${early.id},${a.id} --step 0 --limit 1`, ["early"]],
  ];

  const lists = await Promise.all(
    cases.map(([flags]) => listed(user, "sequence/flow", ...flags.split(" "))),
  );
  expect(lists.map(eventIdsOf)).toEqual(cases.map(([, expected]) => expected));
  expect((await user.cli(["dead", "list", "--code", "400"])).stderr).toContain(
    "the newest 50 that match",
  );
  expect((await user.cli(["dead", "list", "--code", "500"])).stderr).toContain(
    "No match among 304",
  );

  await user.must(["delete", "sequence/flow"]);
  expect(await dead(user, "purge", "sequence/flow", "--step", "charge")).toBe(
    "303 dead letters purged\n",
  );
  expect(eventIdsOf(await user.deadLetters())).toEqual(["early"]);
});

test("data mends a message that was no event, and data that will not do keeps the letter", async ({
  user,
  service,
  nats,
}) => {
  const step = await service(({ id }) => (id === "a" ? 400 : 202));
  await user.apply(oneStep(step));
  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");
  await nats.request(user.subjectOf("sequence/flow"), "junk");
  await user.drained("sequence/flow");
  const [failed, junk] = await user.deadLetters();
  const mend = ({ id }, stdin) =>
    user.cli(["dead", "replay", "--id", id, "--data", "@-"], { stdin });

  expect(await mend(failed, "x".repeat(1024 * 1024 + 1))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/kept: .*(--max-event-bytes|max_payload)/),
  });
  expect(await mend(junk, "{}")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("kept: with the new data"),
  });
  expect(await mend(junk, JSON.stringify(jsonEvent("b")))).toMatchObject({ code: 0 });
  await user.drained("sequence/flow");

  expect(step.ids).toEqual(["a", "b"]);
  expect(await user.deadLetters()).toEqual([failed]);
});

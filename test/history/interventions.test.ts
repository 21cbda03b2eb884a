import { setTimeout as sleep } from "node:timers/promises";
import { expect, vi } from "vitest";
import { eventIdsOf, sendMany } from "../harness/events.ts";
import { LATER, Support, tests } from "../harness/history.ts";
import {
  at,
  broker,
  type Call,
  channel,
  ids,
  parallel,
  replying,
  sequence,
  startServer,
  subscription,
  test,
  trigger,
} from "../harness/index.ts";

const ALL = { where: tests({ source: "test" }) };
const keysOf = (calls: Call[]) => calls.map(({ headers }) => headers["idempotency-key"]);

test("a resend reaches one Trigger under new keys, and one that is resumed repeats nothing", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const [wanted, other] = [await service(), await service()];
  await user.apply(
    broker("b"),
    trigger("wanted", "b", at(wanted)),
    trigger("other", "b", at(other)),
  );
  await sendMany(user, "broker/b", ids(2_000));
  await user.drained("broker/b");
  const command = { ...support.nameOf("trigger/wanted"), ...ALL };
  expect(await support.api.resend({ ...command, dryRun: true })).toMatchObject({ done: 2_000 });

  let token = "";
  const interrupted = support.api.resend(
    { ...command, rate: 200 },
    (start) => (token = start.token),
    () => {
      if (wanted.calls.length > 2_020) throw new Error("interrupted");
    },
  );
  await expect(interrupted).rejects.toThrow("interrupted");
  await user.send("broker/b", "later");
  const { done, sentBefore } = await support.api.resend({ ...command, resume: token });
  await user.drained("broker/b");

  expect(sentBefore).toBeGreaterThan(20);
  expect(done).toBeGreaterThan(0);
  expect(wanted.ids.toSorted()).toEqual([...ids(2_000), ...ids(2_000), "later"].toSorted());
  expect(new Set(keysOf(wanted.calls)).size).toBe(4_001);
  expect(other.calls).toHaveLength(2_001);
  expect(await support.api.resend({ ...command, dryRun: true })).toMatchObject({ done: 2_001 });
});

test("a flow goes on from the step of a resend, in the same run", async ({ user, service }) => {
  const support = new Support(user);
  const steps = [await service(replying), await service(replying), await service()];
  await user.apply(sequence("s", steps.map(at)));
  const run = await support.send("sequence/s", "a");
  await support.send("sequence/s", "b");
  await user.drained("sequence/s");

  await support.api.resend({ ...support.nameOf("sequence/s"), step: "1", run });
  await user.drained("sequence/s");

  expect(steps.map((step) => step.ids.toSorted())).toEqual([
    ["a", "b"],
    ["a", "a", "b"],
    ["a", "a", "b"],
  ]);
  expect(new Set(keysOf(steps[2].calls)).size).toBe(3);
  const { deliveries } = await support.api.timeline(run);
  expect(deliveries.map(({ step, via }) => `${step} ${via}`)).toEqual([
    "0 accepted",
    "1 passedOn",
    "2 passedOn",
    "1 resend",
    "2 passedOn",
  ]);
});

test("a resend leaves what is waiting or dead, and takes an edited replay for its original", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const answers = { waiting: 503, dead: 400, edited: 400 };
  const sink = await service(({ id, body }) =>
    body.includes("fixed") ? 202 : (answers[id] ?? 202),
  );
  await user.apply(channel("c"), subscription("s", "c", at(sink), LATER));
  await user.send("channel/c", "waiting", "dead", "edited", "fine");
  await expect.poll(async () => eventIdsOf(await user.deadLetters())).toEqual(["dead", "edited"]);
  const { id } = (await user.deadLetters()).find(({ event }) => event.id === "edited");
  await support.api.replayDeadLetters({ ids: [id], data: btoa('"fixed"') });
  await expect.poll(() => support.backlogOf("channel/c")).toBe(1);
  sink.calls.length = 0;

  const { done, left } = await support.api.resend({ ...support.nameOf("subscription/s"), ...ALL });

  expect(done).toBe(2);
  expect(left).toEqual([
    { count: 1, cause: expect.stringContaining("not delivered yet") },
    { count: 1, cause: expect.stringContaining("dead replay") },
  ]);
  await expect
    .poll(() => sink.calls.map(({ body }) => String(body)).toSorted())
    .toEqual(['"fixed"', '{"id":"fine"}']);
});

test("a resend needs one reader and a filter", async ({ user, service }) => {
  const support = new Support(user);
  const sink = await service();
  await user.apply(
    channel("c"),
    parallel("p", [{ subscriber: at(sink) }, { subscriber: at(sink) }]),
  );
  await user.send("parallel/p", "a");
  await user.drained("parallel/p");
  const resend = (target: string, more: object) =>
    support.api.resend({ ...support.nameOf(target), ...more });

  await expect(resend("channel/c", ALL)).rejects.toThrow("one Subscription, Trigger or step");
  await expect(resend("parallel/p", ALL)).rejects.toThrow("choose one with --step");
  await expect(resend("parallel/p", { step: "1" })).rejects.toThrow(
    "needs a test, a run or a time",
  );
  expect(await resend("parallel/p", { ...ALL, step: "1" })).toMatchObject({
    done: 1,
    to: { step: "1" },
  });
});

test.for([false, true])(
  "retry makes the chosen events due now (ordered: %s)",
  async (ordered, { user, service }) => {
    const support = new Support(user);
    const sink = await service(({ attempt }) => (attempt === 1 ? 503 : 202));
    await user.apply(
      channel("c"),
      subscription("s", "c", at(sink), { delivery: { ...LATER.delivery, ordered } }),
    );
    for (const id of ["a", "b"]) await support.send("channel/c", id, {}, { "ce-partitionkey": id });
    await expect
      .poll(async () => (await support.findings("channel/c")).filter(({ retry }) => retry))
      .toHaveLength(2);

    const result = await support.api.retry({
      ...support.nameOf("channel/c"),
      where: tests({ id: "b" }),
    });

    expect(result).toEqual({ done: 1, left: [] });
    await expect.poll(() => support.backlogOf("channel/c")).toBe(1);
    expect(sink.ids.toSorted()).toEqual(["a", "b", "b"]);
  },
);

test.for([false, true])(
  "cancel makes dead letters of waiting events, for one Subscription alone (ordered: %s)",
  async (ordered, { user, service }) => {
    const support = new Support(user);
    const [sink, other] = [await service(() => 503), await service()];
    const delivery = { ...LATER.delivery, ordered };
    await user.apply(
      channel("c"),
      subscription("s", "c", at(sink), { delivery }),
      subscription("o", "c", at(other)),
    );
    const run = await support.send("channel/c", "retrying", { bad: true });
    await expect.poll(() => support.story(run)).toContain("s retrying 503");
    await user.must(["pause", "subscription/s"]);
    await support.send("channel/c", "paused", { bad: true });
    await support.send("channel/c", "kept");
    const command = { ...support.nameOf("subscription/s"), where: tests({ "data.bad": "true" }) };

    expect(await support.api.cancel(command)).toEqual({ done: 2, left: [] });

    const letters = await user.deadLetters();
    expect(
      letters
        .map(({ event, reason, code, attempts }) => [event.id, reason, code, attempts].join())
        .toSorted(),
    ).toEqual(["paused,cancelled,499,0", "retrying,cancelled,499,1"]);
    expect(await support.backlogOf("subscription/s")).toBe(1);
    expect(await support.stateOf(run)).toBe("dead");
    expect(await support.api.cancel(command)).toMatchObject({ done: 0 });
    sink.behaviour = () => 202;
    await user.must(["resume", "subscription/s"]);
    await user.drained("channel/c");
    expect(sink.ids).toEqual(["retrying", "kept"]);
    expect(other.calls).toHaveLength(3);

    await user.must(["dead", "replay", "subscription/s", "--all"]);
    await user.drained("channel/c");
    expect(sink.ids.toSorted()).toEqual(["kept", "paused", "retrying", "retrying"]);
    expect(new Set(keysOf(sink.calls)).size).toBe(3);
    expect(await support.stateOf(run)).toBe("done");
  },
);

test("while two replicas drain a backlog, each event is cancelled or delivered, and never both", async ({
  defer,
  mesh,
  user,
  service,
}) => {
  const support = new Support(user);
  await startServer(defer, ["serve", "subscription", "--nats", mesh.nats]);
  // Calls take a while, and the second half of the backlog gets none until the cancel is over.
  let isOver = false;
  const sink = await service(async () => {
    await sleep(50);
    if (sink.calls.length > 2_000) await vi.waitUntil(() => isOver, 60_000);
    return 202;
  });
  await user.apply(channel("c"), subscription("s", "c", at(sink)));
  await user.must(["pause", "channel/c"]);
  await sendMany(user, "channel/c", ids(4_000));
  await user.must(["resume", "channel/c"]);
  await expect.poll(() => sink.calls.length).toBeGreaterThan(0);

  const { done } = await support.api.cancel({ ...support.nameOf("channel/c"), ...ALL });
  isOver = true;
  await user.drained("channel/c");

  const cancelled = eventIdsOf(await user.deadLetters());
  expect(cancelled).toHaveLength(done);
  expect(Math.min(done, sink.calls.length)).toBeGreaterThan(0);
  expect([...cancelled, ...sink.ids].map(String).toSorted()).toEqual(ids(4_000).toSorted());
});

test("a resend to a step that an edit has made says that older events are gone", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const [first, added, last] = [await service(replying), await service(replying), await service()];
  const ship = { name: "ship", ...at(last) };
  await user.apply(sequence("s", [at(first), ship]));
  await user.send("sequence/s", "a");
  await user.drained("sequence/s");
  const command = { ...support.nameOf("sequence/s"), step: "ship", ...ALL };
  let token = "";
  expect(await support.api.resend(command, (start) => (token = start.token))).not.toHaveProperty(
    "keptSince",
  );
  await user.drained("sequence/s");

  await user.apply(sequence("s", [at(first), at(added), ship]));

  expect(await support.api.resend(command)).toMatchObject({
    done: 0,
    keptSince: expect.any(String),
  });
  await expect(support.api.resend({ ...command, resume: `x${token}` })).rejects.toThrow("token");
});

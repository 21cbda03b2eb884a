import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { sendMany } from "../harness/events.ts";
import { Support, tests } from "../harness/history.ts";
import {
  at,
  eventHeaders,
  ids,
  scratchFolder,
  sequence,
  startUp,
  test,
  User,
} from "../harness/index.ts";
import { untilLetters, untilScheduled } from "../harness/steps.ts";

const FLOW = "sequence/f";

test("a delay holds each event, never ends early, and passes on those that `when` skips", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const sink = await service();
  await user.apply(
    sequence("f", [{ name: "later", delay: "700ms", when: "id != 'skip'" }, at(sink)]),
  );

  const sentAt = performance.now();
  const run = await support.send(FLOW, "held");
  await support.send(FLOW, "skip");

  await expect.poll(() => sink.ids.toSorted()).toEqual(["held", "skip"]);
  expect(sink.calls.find(({ id }) => id === "held")!.at - sentAt).toBeGreaterThanOrEqual(700);
  await expect
    .poll(() => support.story(run))
    .toEqual(["sequence/f later delivered", "sequence/f 1 delivered 202"]);
});

test("until holds each event for its own time, and a time that is none makes a dead letter", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const arrivals = new Map();
  const sink = await service(({ id }) => (arrivals.set(id, Date.now()), 202));
  await user.apply(sequence("f", [{ name: "start", until: "data.at" }, at(sink)]));
  const inMs = (ms: number) => new Date(Date.now() + ms).toISOString();
  const times = { far: inMs(3_600_000), soon: inMs(600), past: "2001-01-01T00:00:00+02:00" };

  for (const [id, time] of Object.entries(times)) await support.send(FLOW, id, { at: time });
  await support.send(FLOW, "junk", { at: "tomorrow" });
  await support.send(FLOW, "none", {});
  await support.send(FLOW, "beyond", { at: inMs(366 * 86_400_000) });

  await expect.poll(() => sink.ids.toSorted()).toEqual(["past", "soon"]);
  expect(arrivals.get("soon")).toBeGreaterThanOrEqual(Date.parse(times.soon));
  const letters = await untilLetters(user, 3);
  expect(Object.fromEntries(letters.map(({ event, response }) => [event.id, response]))).toEqual({
    junk: expect.stringContaining('until: "tomorrow" is no valid time'),
    none: expect.stringContaining("until: {% data.at %}: it has no value"),
    beyond: expect.stringContaining("more than 365 days ahead"),
  });
  expect(await support.findings(FLOW, { id: "far" })).toMatchObject([
    { state: "scheduled", step: "start", schedule: { due: times.far } },
  ]);
});

test("scheduled events are healthy, and retry, cancel, erase and delete all reach them", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const sink = await service();
  const name = support.nameOf(FLOW);
  await user.apply(
    sequence("f", [
      { name: "later", delay: "3d" },
      { name: "again", delay: "3d", when: "id = 'twice'" },
      at(sink),
    ]),
  );
  const runs = {};
  for (const id of ["due", "twice", "cancelled", "paused", "erased", "left"])
    runs[id] = await support.send(FLOW, id);
  await untilScheduled(support, FLOW, 6);

  expect(await user.delivering("Sequence", "f")).toMatchObject({ status: "True" });
  expect(await support.api.timeline(runs.due)).toMatchObject({
    state: "running",
    deliveries: [{ state: "scheduled", attempts: [], schedule: { due: expect.any(String) } }],
  });
  expect((await support.search({ state: "running" })).ids).toHaveLength(6);
  expect(await support.api.resend({ ...name, run: runs.left })).toMatchObject({
    done: 0,
    left: [{ count: 1 }],
  });

  for (const id of ["due", "twice"])
    expect(await support.api.retry({ ...name, where: tests({ id }) })).toEqual({
      done: 1,
      left: [],
    });
  expect(await support.api.cancel({ ...name, where: tests({ id: "cancelled" }) })).toEqual({
    done: 1,
    left: [],
  });
  expect(
    await support.api.erase({ namespace: user.namespace, where: tests({ id: "erased" }) }),
  ).toMatchObject({ runs: 1, events: 2 });
  await untilScheduled(support, FLOW, 3);
  await support.api.setPaused({ ...name, paused: true });
  expect(await support.api.cancel({ ...name, where: tests({ id: "paused" }) })).toMatchObject({
    done: 1,
  });

  expect(await user.deadLetters()).toMatchObject(
    ["cancelled", "paused"].map((id) => ({ reason: "cancelled", step: "later", event: { id } })),
  );
  await support.api.setPaused({ ...name, paused: false });
  await untilScheduled(support, FLOW, 2);
  expect(sink.ids).toEqual(["due"]);
  expect(await user.deadLetters()).toHaveLength(2);
  expect((await user.cli(["delete", FLOW])).stderr).toContain("has 2 scheduled events");
  await user.must(["delete", FLOW, "--force"]);
});

test("an edit of a delay applies to waiting events, also in a step that the edit replaces", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const [first, old, added] = [await service(), await service(), await service()];
  const call = (target) => ({ ...at(target), request: {} });
  await user.apply(sequence("f", [call(first), { name: "later", delay: "3d" }, at(old)]));
  await sendMany(user, FLOW, ids(30));
  await untilScheduled(support, FLOW, 30);

  await user.apply(
    sequence("f", [call(first), { name: "later", delay: "2d" }, at(added), at(old)]),
  );
  await untilScheduled(support, FLOW, 30);
  await user.apply(
    sequence("f", [call(first), { name: "later", delay: "1ms" }, at(added), at(old)]),
  );

  await expect.poll(() => old.ids.toSorted()).toEqual(ids(30).toSorted());
  expect(added.ids).toEqual([]);
  await expect
    .poll(async () => (await support.api.describe(support.nameOf(FLOW))).subscriptions)
    .toHaveLength(4);
});

test("events that wait in a first step take the whole new flow when another step takes its place", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const [added, sink] = [await service(), await service()];
  await user.apply(sequence("f", [{ name: "later", delay: "3d" }, at(sink)]));
  await user.send(FLOW, "a", "b");
  await untilScheduled(support, FLOW, 2);

  await user.apply(sequence("f", [{ ...at(added), request: {} }, at(sink)]));

  await expect.poll(() => sink.ids.toSorted()).toEqual(["a", "b"]);
  expect(added.calls).toHaveLength(2);
});

test("scheduled events count towards --max-backlog, and outlast history and a kill", async ({
  defer,
  service,
}) => {
  const flags = [
    "--data",
    await scratchFolder(defer),
    "--max-backlog",
    "20",
    "--history",
    "1s",
    "--dedupe-window",
    "200ms",
  ];
  const mesh = await startUp(defer, flags);
  const user = new User(mesh.url);
  const support = new Support(user);
  const sink = await service();
  await user.apply(sequence("f", [{ name: "later", delay: "3d" }, at(sink)]));
  const run = await support.send(FLOW, "first");
  // While an event moves to the scheduled ones, it counts in both places.
  await untilScheduled(support, FLOW, 1);
  await sendMany(user, FLOW, ids(19));
  await untilScheduled(support, FLOW, 20);
  expect((await user.post(FLOW, eventHeaders("over"), "{}")).status).toBe(429);

  const nats = await connect({ servers: mesh.nats });
  const { streams } = await jetstreamManager(nats);
  const stream = await user.streamOf("f-kn-sequence-0");
  await expect.poll(async () => (await streams.info(stream)).state.messages).toBe(0);
  await streams.purge("millrace_history");
  await nats.close();
  expect(await support.search({ where: tests({ id: "first" }) })).toMatchObject({
    runs: [{ run, state: "running" }],
  });
  expect(await support.story(run)).toEqual(["sequence/f later scheduled"]);

  await mesh.process.stop("SIGKILL");
  user.url = (await startUp(defer, flags)).url;
  await user.apply(sequence("f", [{ name: "later", delay: "1s" }, at(sink)]));

  await expect.poll(() => sink.ids.toSorted()).toEqual([...ids(19), "first"].toSorted());
});

import { jetstreamManager } from "@nats-io/jetstream";
import { expect } from "vitest";
import { Support, tests } from "../harness/history.ts";
import { at, broker, eventHeaders, ids, readyOf, sequence, test } from "../harness/index.ts";
import { dataOf, untilLetters, untilScheduled } from "../harness/steps.ts";

const FLOW = "sequence/f";

const approval = (more = {}) => ({
  name: "approval",
  waitFor: { broker: "office", type: "approved", key: "data.order", timeout: "1h", ...more },
  result: "approval",
});

const approve = (support: Support, data: object, type = "approved") =>
  support.send("broker/office", "approval", data, { "ce-type": type });

test("an awaited event releases every run with its key, once, and no other", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const sink = await service();
  await user.apply(broker("office"), sequence("f", [approval({ eventKey: "data.ref" }), at(sink)]));
  const run = await support.send(FLOW, "a", { order: 7 });
  await support.send(FLOW, "b", { order: "7" });
  await support.send(FLOW, "other", { order: 8 });
  await untilScheduled(support, FLOW, 3);
  expect((await support.api.timeline(run)).deliveries).toMatchObject([
    { state: "scheduled", schedule: { awaits: "approved from broker/office", key: "7" } },
  ]);

  await approve(support, { ref: 8 }, "rejected");
  await approve(support, { ref: "7", by: "ada" });
  await approve(support, { ref: 7, by: "bob" });
  await user.drained("broker/office");

  await untilScheduled(support, FLOW, 1);
  expect(sink.ids.toSorted()).toEqual(["a", "b"]);
  expect(dataOf(sink.calls[0]).approval).toMatchObject({ by: expect.stringMatching(/ada|bob/) });
  expect(await support.story(run)).toEqual([
    "sequence/f approval delivered",
    "sequence/f 1 delivered 202",
  ]);
});

test("a copy of a released run that comes after its awaited event is trimmed just ends", async ({
  user,
  nats,
  service,
}) => {
  const support = new Support(user);
  const [first, sink] = [await service(), await service()];
  await user.apply(
    broker("office"),
    sequence("f", [{ ...at(first), request: {} }, approval(), at(sink)]),
  );
  await support.api.setPaused({ ...support.nameOf(FLOW), step: "0", paused: true });
  await support.send(FLOW, "a", { order: 7 });
  await approve(support, { order: 7 });
  await user.drained("broker/office");
  await support.api.setPaused({ ...support.nameOf(FLOW), step: "0", paused: false });
  await expect.poll(() => sink.ids).toEqual(["a"]);
  await user.drained(FLOW);
  const { streams } = await jetstreamManager(nats);
  const { uid } = (await user.get("Sequence", "f")).metadata;
  await streams.purge(`millrace_channel_${uid}-arrivals`);

  // This is what the step before stores when a crash repeats it after the dedupe window.
  const stream = await user.streamOf("f-kn-sequence-1");
  const { subject, data, header } = await streams.getMessage(stream, { seq: 1 });
  header.set("Nats-Msg-Id", `${header.get("Nats-Msg-Id")}~1`);
  await nats.request(subject, data, { headers: header });
  await untilScheduled(support, FLOW, 1);
  await user.must(["retry", FLOW, "--step", "approval"]);
  await untilScheduled(support, FLOW, 0);
  await user.drained(FLOW);

  expect(await user.deadLetters()).toEqual([]);
  expect(sink.ids).toEqual(["a"]);
});

test("an event counts if it comes after the run began, however early for the step", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const [first, sink] = [await service(), await service()];
  await user.apply(
    broker("office"),
    sequence("f", [{ ...at(first), request: {} }, approval(), at(sink)]),
  );
  await support.api.setPaused({ ...support.nameOf(FLOW), step: "0", paused: true });

  await approve(support, { order: 1 });
  await user.drained("broker/office");
  await support.send(FLOW, "too-early", { order: 1 });
  await support.send(FLOW, "early", { order: 2 });
  await approve(support, { order: 2 });
  await user.drained("broker/office");
  await support.api.setPaused({ ...support.nameOf(FLOW), step: "0", paused: false });

  await untilScheduled(support, FLOW, 1);
  expect(sink.ids).toEqual(["early"]);
});

test("an event that came early outlasts an edit that moves its step, among many old ones", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const sink = await service();
  const later = { name: "later", delay: "3d" };
  await user.apply(broker("office"), sequence("f", [later, approval(), at(sink)]));
  for (const by of ids(10, "too-early")) await approve(support, { order: 1, by });
  await user.drained("broker/office");
  await support.send(FLOW, "a", { order: 1 });
  await approve(support, { order: 1, by: "ada" });
  await untilScheduled(support, FLOW, 1);
  await user.drained("broker/office");

  await user.apply(sequence("f", [later, { name: "added", delay: "1ms" }, approval(), at(sink)]));
  await support.api.retry({ ...support.nameOf(FLOW), where: tests() });

  await expect.poll(() => sink.calls.map((call) => dataOf(call).approval.by)).toEqual(["ada"]);
  const erased = await support.api.erase({
    namespace: user.namespace,
    where: tests({ "data.by": "too-early0" }),
  });
  expect(erased).toMatchObject({ runs: 1, events: 3 });
});

test("runs that race with their events all go on", async ({ user, service }) => {
  const support = new Support(user);
  const sink = await service();
  await user.apply(broker("office"), sequence("f", [approval(), at(sink)]));

  await Promise.all(
    ids(100).map(async (order) => {
      await support.send(FLOW, order, { order });
      await approve(support, { order });
    }),
  );

  await expect.poll(() => sink.ids.toSorted()).toEqual(ids(100).toSorted());
  await untilScheduled(support, FLOW, 0);
});

test("a timeout fails or continues, and a missing key on either side is a dead letter", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const sink = await service();
  await user.apply(
    broker("office"),
    sequence("f", [approval({ timeout: "200ms" }), at(sink)]),
    sequence("g", [approval({ type: "other", onTimeout: "continue" }), at(sink)]),
  );
  await support.send(FLOW, "late", { order: 1 });
  await support.send(FLOW, "keyless", {});
  await approve(support, {});
  await support.send("sequence/g", "goes-on", { order: 1 });

  const letters = await untilLetters(user, 3);
  expect(
    Object.fromEntries(
      letters.map(({ event, flow, reason, response }) => [
        event.id,
        `${flow} ${reason} ${response}`,
      ]),
    ),
  ).toEqual({
    late: 'sequence/f timeout waitFor: approved from broker/office did not come for the key "1" within the timeout of 200ms',
    keyless: expect.stringContaining(
      "sequence/f expression waitFor.key: {% data.order %}: it has no value",
    ),
    approval: expect.stringContaining("sequence/f expression waitFor.eventKey: {% data.order %}"),
  });

  await untilScheduled(support, "sequence/g", 1);
  const retry = { ...support.nameOf("sequence/g"), where: tests() };
  expect(await support.api.retry(retry)).toMatchObject({ done: 0, left: [{ count: 1 }] });
  expect(await support.api.retry({ ...retry, step: "approval" })).toEqual({ done: 1, left: [] });
  await expect.poll(() => sink.calls.map(dataOf)).toEqual([{ order: 1, approval: null }]);
});

test("a timeout does not beat an event that was accepted in time and is heard late", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const sink = await service();
  await user.apply(
    broker("office"),
    sequence("f", [approval({ timeout: "2s" }), at(sink)]),
    sequence("clock", [{ name: "later", delay: "2500ms" }, at(sink)]),
  );
  await support.api.setPaused({ ...support.nameOf("broker/office"), paused: true });
  await support.send(FLOW, "in-time", { order: 1 });
  await approve(support, { order: 1 });
  await support.send(FLOW, "too-late", { order: 2 });
  await user.send("sequence/clock", "timeouts-are-over");
  await expect.poll(() => sink.ids).toEqual(["timeouts-are-over"]);
  await approve(support, { order: 2 });

  await support.api.setPaused({ ...support.nameOf("broker/office"), paused: false });

  expect(await untilLetters(user, 1)).toMatchObject([
    { reason: "timeout", event: { id: "too-late" } },
  ]);
  await expect.poll(() => sink.ids).toEqual(["timeouts-are-over", "in-time"]);
});

test("a flow is Ready only with its Broker, and a former step still hears its own events", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const [first, old, added] = [await service(), await service(), await service()];
  const start = { ...at(first), request: {} };
  await user.store(sequence("f", [start, approval(), at(old)]));
  await expect
    .poll(async () => readyOf(await user.get("Sequence", "f"))?.message)
    .toContain("waitFor: broker/office does not exist");
  await user.apply(broker("office"), sequence("f", [start, approval(), at(old)]));
  await support.send(FLOW, "old", { order: 1 });
  await untilScheduled(support, FLOW, 1);

  await user.apply(sequence("f", [start, approval({ type: "signed" }), at(added)]));
  await support.send(FLOW, "new", { order: 1 });
  await untilScheduled(support, FLOW, 2);
  await approve(support, { order: 1 });
  await expect.poll(() => old.ids).toEqual(["old"]);
  await approve(support, { order: 1 }, "signed");

  await expect.poll(() => added.ids).toEqual(["new"]);
  const triggers = async () => (await user.get("Trigger", "")).items;
  await expect.poll(triggers).toHaveLength(1);
  await user.drained(FLOW);
  await user.must(["delete", FLOW]);
  await expect.poll(triggers).toEqual([]);
});

test("correcting the name of a Broker frees the runs that were held for it", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const sink = await service();
  const flow = (name: string) =>
    sequence("f", [{ name: "first", delay: "1ms" }, approval({ broker: name }), at(sink)]);
  await user.store(broker("office"), flow("ofice"));
  await expect
    .poll(async () => (await user.post(FLOW, eventHeaders("a"), '{"order":1}')).status)
    .toBe(202);
  await expect.poll(() => support.findings(FLOW)).toMatchObject([{ step: "approval" }]);

  await user.apply(flow("office"));
  await approve(support, { order: 1 });

  await expect.poll(() => sink.ids).toEqual(["a"]);
});

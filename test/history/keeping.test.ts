import { expect } from "vitest";
import { startConfiguredNats } from "../harness/configured-nats.ts";
import { BATCH, eventIdsOf, jsonEvent, sendMany } from "../harness/events.ts";
import { LATER, Support, tests } from "../harness/history.ts";
import { at, channel, ids, startServer, subscription, test, User } from "../harness/index.ts";
import { startInspected } from "../harness/streams.ts";

const MIB = 1024 * 1024;
const PADDING = "x".repeat(10_000);

/** Sends one batch of events that have 10 KB each. */
async function sendPadded(user: User, target: string, eventIds: string[], headers = {}) {
  const batch = eventIds.map((id) => jsonEvent(id, { data: PADDING }));
  return (await user.post(target, { ...BATCH, ...headers }, JSON.stringify(batch))).status;
}

function sendMegabyte(user: User, target: string, prefix: string, headers = {}) {
  return sendPadded(user, target, ids(100, prefix), headers);
}

test("history stays within --history-bytes, the oldest go first, and no waiting event or dead letter goes", async ({
  defer,
  service,
}) => {
  const { user, manager } = await startInspected(defer, "--history-bytes", "4MiB");
  const support = new Support(user);
  const sink = await service(({ id }) => ({ waiting: 503, dead: 400 })[id] ?? 202);
  await user.apply(
    ...["old", "new"].flatMap((name) => [channel(name), subscription(name, name, at(sink), LATER)]),
  );
  await user.send("channel/old", "waiting", "dead");
  expect(await sendMegabyte(user, "channel/old", "old")).toBe(202);

  for (const round of ids(60, ""))
    expect(await sendPadded(user, "channel/new", ids(20, `${round}-`))).toBe(202);
  await user.drained("channel/new");

  const usedBytes = async () => (await manager.getAccountInfo()).storage;
  await expect.poll(usedBytes).toBeLessThan(4.2 * MIB);
  // A cut aims at 3.6 MiB, and may miss by a 32nd. It also takes the whole of its last millisecond,
  // which can hold a batch of 0.2 MiB, and it only estimates the sizes in a log of about 0.1 MiB.
  expect(await usedBytes()).toBeGreaterThan(3.1 * MIB);
  expect(await support.idsWhere({ id: "59-19" })).toEqual(["59-19"]);
  const since = new Date(Date.now() - 3_600_000).toISOString();
  const kept = { keptSince: expect.any(String) };
  expect(await support.search({ where: tests({ id: "old5" }) })).toMatchObject({
    ...kept,
    ids: [],
  });
  expect(await support.search({ target: "channel/old", since })).toMatchObject({
    ...kept,
    ids: ["waiting"],
  });
  expect(
    await support.api.resend({ ...support.nameOf("subscription/new"), since, dryRun: true }),
  ).toMatchObject(kept);
  expect(await support.findings("channel/old", { id: "waiting" })).toHaveLength(1);
  expect(eventIdsOf(await user.deadLetters())).toEqual(["dead"]);
});

test("an event with a key outlasts --history-bytes for the dedupe window", async ({
  defer,
  service,
}) => {
  const { user, stateOf } = await startInspected(defer, "--history-bytes", "1MiB");
  await user.apply(channel("c"), subscription("s", "c", at(await service())));
  const stream = await user.streamOf("c");

  await sendMegabyte(user, "channel/c", "plain");
  await sendMegabyte(user, "channel/c", "keyed", { "idempotency-key": "k" });
  for (const prefix of ["a", "b"]) await sendMegabyte(user, "channel/c", prefix);

  await expect.poll(() => stateOf(stream)).toMatchObject({ first_seq: 101, messages: 300 });
});

test("each channel keeps its history for its own time, and says when it keeps none", async ({
  defer,
  service,
}) => {
  const { user, stateOf } = await startInspected(
    defer,
    "--dedupe-window",
    "200ms",
    "--history",
    "1s",
  );
  const support = new Support(user);
  const sink = await service();
  const specs = { usual: {}, long: { history: { keep: "1h" } }, none: { history: { keep: 0 } } };
  for (const [name, spec] of Object.entries(specs)) {
    await user.apply(channel(name, spec), subscription(name, name, at(sink)));
  }
  for (const name of ["long", "none", "usual"])
    await sendMany(user, `channel/${name}`, ids(10, name));

  for (const name of ["usual", "none"]) {
    await expect
      .poll(async () => stateOf(await user.streamOf(name)))
      .toMatchObject({ messages: 0 });
  }

  expect((await support.search()).ids).toEqual(ids(10, "long").toReversed());
  expect(await support.search({ target: "channel/long" })).not.toHaveProperty("keptSince");
  expect(await support.search({ target: "channel/usual" })).toHaveProperty("keptSince");
  expect((await support.search({ target: "channel/none" })).off).toContain("history.keep is 0");
});

test("history gives way before an event is refused, and before a key is forgotten", async ({
  defer,
  service,
}) => {
  const nats = await startConfiguredNats(defer, "", "max_file_store: 24MB");
  const mesh = await startServer(defer, ["up", "--nats", nats.url]);
  const user = new User(mesh.url);
  const sink = await service();
  await user.apply(
    ...["busy", "keyed"].flatMap((name) => [channel(name), subscription(name, name, at(sink))]),
  );
  const run = await new Support(user).send("channel/keyed", "once", {}, { "idempotency-key": "k" });

  for (const round of ids(60, "")) {
    expect(await sendMegabyte(user, "channel/busy", `${round}-`)).toBe(202);
    await user.drained("channel/busy");
  }

  expect(mesh.process.stderr).not.toContain("before --dedupe-window is over");
  expect(
    await new Support(user).send("channel/keyed", "once", {}, { "idempotency-key": "k" }),
  ).toBe(run);
});

test("history's streams make way for a channel, and every answer says so", async ({
  defer,
  service,
}) => {
  const account =
    "accounts { A { jetstream { max_streams: 7 }, users: [{ user: a }] } }, no_auth_user: a";
  const nats = await startConfiguredNats(defer, account);
  const user = new User((await startServer(defer, ["up", "--nats", nats.url])).url);
  const support = new Support(user);
  const sink = await service();

  await user.apply(channel("c"), subscription("s", "c", at(sink)));
  await user.send("channel/c", "a");
  await user.drained("channel/c");

  const off = expect.stringContaining("history is off, as JetStream has no room");
  expect(await support.search()).toMatchObject({ off, ids: [] });
  expect((await support.api.describe(support.nameOf("channel/c"))).history).toMatchObject({ off });
});

test("a consumer that NATS loses does not deliver all of history again", async ({
  defer,
  service,
}) => {
  const { user, manager } = await startInspected(defer, "--dedupe-window", "200ms");
  const [sink, stuck] = [await service(), await service()];
  await user.apply(
    channel("c"),
    subscription("s", "c", at(sink)),
    subscription("stuck", "c", at(stuck)),
  );
  await user.must(["pause", "subscription/stuck"]);
  const stream = await user.streamOf("c");
  const uidOf = async (name: string) => (await user.get("Subscription", name)).metadata.uid;
  const key = `$KV.millrace_resources.checkpoint.${stream.split("_").at(-1)}`;
  const lastCheckpoint = async () =>
    (await manager.streams.getMessage("KV_millrace_resources", { last_by_subj: key }))?.json();
  await sendMany(user, "channel/c", ids(500));
  await user.drained("subscription/s");
  const behind = { [await uidOf("stuck")]: 0 };
  await expect
    .poll(lastCheckpoint)
    .toEqual({ sequence: 500, storedAtMs: expect.any(Number), behind });
  await new Support(user).api.erase({ where: tests({ id: "e499" }) });
  await user.must(["pause", "channel/c"]);
  await user.send("channel/c", "waiting");

  for (const name of ["s", "stuck"]) await manager.consumers.delete(stream, await uidOf(name));
  await user.apply(subscription("s", "c", at(sink), { delivery: { retry: 1 } }));
  await user.must(["resume", "channel/c"]);
  await user.must(["resume", "subscription/stuck"]);

  await expect.poll(() => sink.ids.slice(500).toSorted()).toEqual(["waiting"]);
  await expect.poll(() => new Set(stuck.ids).size).toBe(500);
});

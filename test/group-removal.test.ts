import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { eventIdsOf, sendMany, settled } from "./harness/events.ts";
import { at, channel, ids, startUp, subscription, test, User } from "./harness/index.ts";

const EVENTS = ids(600);

/** Fills the paused Channel `c`, so that its events later finish in crowds, and watches its stream. */
async function backedUp(user: User, nats, ...subscriptions) {
  await user.apply(channel("c"), ...subscriptions);
  for (const { metadata } of subscriptions) {
    await user.must(["pause", `subscription/${metadata.name}`]);
  }
  await sendMany(user, "channel/c", EVENTS);

  const manager = await jetstreamManager(nats);
  const name = await user.streamOf("c");
  const purges = nats.subscribe(`$JS.API.STREAM.PURGE.${name}`);
  return {
    hasBatches: (await manager.getAccountInfo()).api.level >= 2,
    stored: async () => (await manager.streams.info(name)).state.messages,
    purges: () => purges.getReceived(),
  };
}

test("events that finish together leave their channel together", async ({
  user,
  nats,
  service,
}) => {
  const subscriber = await service();
  const stream = await backedUp(user, nats, subscription("s", "c", at(subscriber)));

  await user.must(["resume", "subscription/s"]);

  await expect.poll(stream.stored).toBe(0);
  expect(subscriber.ids.toSorted()).toEqual(EVENTS.toSorted());
  expect(stream.purges() > 0).toBe(stream.hasBatches);
});

test("events that another Subscription waits for stay", async ({ user, nats, service }) => {
  const [first, second] = [await service(), await service()];
  const both = [subscription("a", "c", at(first)), subscription("b", "c", at(second))];
  const stream = await backedUp(user, nats, ...both);

  await user.must(["resume", "subscription/a"]);
  await user.drained("subscription/a");
  expect(await stream.stored()).toBe(EVENTS.length);

  await user.must(["resume", "subscription/b"]);
  await user.drained("channel/c");
  expect(second.ids.toSorted()).toEqual(EVENTS.toSorted());
});

test("and they stay when the calls of a deleted one finish", async ({ user, nats, service }) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const first = await service(() => released.then(() => 202));
  const second = await service();
  const both = [subscription("a", "c", at(first)), subscription("b", "c", at(second))];
  await backedUp(user, nats, ...both);
  const stream = await user.streamOf("c");
  const { uid } = (await user.get("Subscription", "a")).metadata;
  await user.must(["resume", "subscription/a"]);
  await expect.poll(() => first.calls.length).toBe(64);

  // Behind the dispatcher's back, as for one that has yet to hear of the deletion.
  await (await jetstreamManager(nats)).consumers.delete(stream, uid);
  const acknowledgements = nats.subscribe(`$JS.ACK.${stream}.${uid}.>`);
  await nats.flush();
  release();
  await expect.poll(() => acknowledgements.getReceived()).toBeGreaterThanOrEqual(64);

  await user.must(["resume", "subscription/b"]);
  await user.drained("subscription/b");
  expect(second.ids.toSorted()).toEqual(EVENTS.toSorted());
});

test.for([
  ["is still in its call", undefined],
  ["waits for a retry", 503],
] as const)(
  "an event that %s stays, while all around it go",
  async ([, answer], { user, nats, service }) => {
    const slow = EVENTS[300];
    const subscriber = await service(({ id }) => (id === slow ? answer : 202));
    const delivery = { retry: 1, backoffDelay: "1h" };
    const stream = await backedUp(user, nats, subscription("s", "c", at(subscriber), { delivery }));

    await user.must(["resume", "subscription/s"]);

    await expect.poll(() => new Set(subscriber.ids).size).toBe(EVENTS.length);
    await expect.poll(stream.stored).toBeLessThanOrEqual(1);
    expect(await user.must(["find", "channel/c", "--where", `id=${slow}`])).toContain("waiting");
  },
);

test("dead letters that a sink refuses together stay", async ({ user, nats, service }) => {
  const refusing = await service(() => 400);
  await backedUp(user, nats, subscription("s", "c", at(refusing)));
  await user.must(["resume", "subscription/s"]);
  await user.drained("channel/c");

  const delivery = { deadLetterSink: at(refusing) };
  await user.apply(subscription("s", "c", at(refusing), { delivery }));
  await expect.poll(() => refusing.calls.length).toBe(2 * EVENTS.length);
  await settled(user, "subscription/s");

  const letters = await user.deadLetters("--limit", String(EVENTS.length));
  expect(eventIdsOf(letters)).toEqual(EVENTS.toSorted());
});

test("with --no-group-commit, each leaves by itself", async ({ defer, service }) => {
  const mesh = await startUp(defer, ["--no-group-commit"]);
  const nats = await connect({ servers: mesh.nats });
  defer(() => nats.close());
  const user = new User(mesh.url);
  const stream = await backedUp(user, nats, subscription("s", "c", at(await service())));

  await user.must(["resume", "subscription/s"]);

  await expect.poll(stream.stored).toBe(0);
  expect(stream.purges()).toBe(0);
});

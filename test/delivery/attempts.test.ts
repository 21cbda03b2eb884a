import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { expect } from "vitest";
import { startConfiguredNats } from "../harness/configured-nats.ts";
import { eventIdsOf } from "../harness/events.ts";
import {
  at,
  broker,
  channel,
  eventHeaders,
  ids,
  scratchFolder,
  startNats,
  startServer,
  startUp,
  subscription,
  test,
  trigger,
  User,
} from "../harness/index.ts";

const MIB = 1024 * 1024;

test("an event that was handed out with no call has used no attempt", async ({
  user,
  nats,
  service,
}) => {
  const subscriber = await service(() => 503);
  const delivery = { retry: 2, backoffDelay: "10ms" };
  await user.apply(channel("c"), subscription("s", "c", at(subscriber), { delivery }));
  await user.must(["pause", "channel/c"]);
  const [stream, { metadata }] = [await user.streamOf("c"), await user.get("Subscription", "s")];
  const { consumers } = await jetstreamManager(nats);
  await expect.poll(() => consumers.info(stream, metadata.uid)).toMatchObject({ num_waiting: 0 });
  await user.send("channel/c", "a");

  // As a replica does that takes an event and then stops.
  const consumer = await jetstream(nats).consumers.get(stream, metadata.uid);
  for (let times = 0; times < 5; times++) (await consumer.next())!.nak();
  expect(await consumer.info()).toMatchObject({ delivered: { consumer_seq: 5 } });
  await user.must(["resume", "channel/c"]);
  await user.drained("channel/c");

  expect(subscriber.ids).toEqual(["a", "a", "a"]);
  expect(await user.deadLetters()).toMatchObject([{ attempts: 3 }]);
});

test("the count of attempts and the wait outlast a restart", async ({ defer, service }) => {
  const data = ["--data", await scratchFolder(defer)];
  const subscriber = await service(() => 503);
  const reader = (backoffDelay) =>
    subscription("s", "c", at(subscriber), { delivery: { retry: 2, backoffDelay } });
  const first = await startUp(defer, data);
  const user = new User(first.url);
  await user.apply(channel("c"), reader("1h"));
  await user.send("channel/c", "a");
  await expect.poll(() => subscriber.ids).toEqual(["a"]);
  await first.process.stop();

  user.url = (await startUp(defer, data)).url;
  await user.apply(reader("10ms"));
  await user.drained("channel/c");

  expect(subscriber.ids).toEqual(["a", "a", "a"]);
  expect(await user.deadLetters()).toMatchObject([{ attempts: 3 }]);
});

test.for([{}, { ordered: true }, { concurrency: 2 }])(
  "an edit reschedules the events that wait for a retry, once each, under %j",
  async (more, { defer, service }) => {
    const { url } = await startNats(defer);
    const serve = (name) => startServer(defer, ["serve", name, "--nats", url]);
    const [gateway] = await Promise.all(
      ["gateway", "channel", "subscription", "subscription"].map(serve),
    );
    const [user, broken, healthy] = [
      new User(gateway.url),
      await service(() => 503),
      await service(),
    ];
    const reader = (to, backoffDelay) =>
      trigger("t", "b", at(to), { delivery: { retry: 5, backoffDelay, ...more } });
    await user.apply(broker("b"), reader(broken, "1h"));
    for (const id of ids(20)) {
      await user.post("broker/b", { ...eventHeaders(id), "ce-partitionkey": id }, "{}");
    }
    await expect.poll(() => broken.ids).toHaveLength(20);

    await user.apply(reader(healthy, "1s"));
    await user.drained("broker/b");

    expect(healthy.ids.toSorted()).toEqual(ids(20).toSorted());
    expect(broken.ids).toHaveLength(20);
  },
);

test("an edit can also make the wait longer, and then shorter again", async ({
  user,
  nats,
  service,
}) => {
  const subscriber = await service(({ attempt }) => (attempt === 1 ? 503 : 202));
  const reader = (backoffDelay) =>
    subscription("s", "c", at(subscriber), { delivery: { retry: 1, backoffDelay } });
  await user.apply(channel("c"), reader("1h"));
  await user.send("channel/c", "a");
  await expect.poll(() => subscriber.ids).toEqual(["a"]);
  const [stream, { metadata }] = [await user.streamOf("c"), await user.get("Subscription", "s")];
  await user.apply(reader("2h"));

  // It comes back early, as it would at the end of the first hour.
  const naks = nats.subscribe(`$JS.ACK.${stream}.${metadata.uid}.2.>`, { max: 1 });
  nats.publish(`$JS.ACK.${stream}.${metadata.uid}.1.1.1.0.0`, "-NAK");
  for await (const nak of naks)
    expect(JSON.parse(nak.string().slice(5)).delay).toBeGreaterThan(7e12);
  expect(subscriber.ids).toEqual(["a"]);

  await user.apply(reader("10ms"));
  await user.drained("channel/c");
  expect(subscriber.ids).toEqual(["a", "a"]);
});

test("many Subscriptions drain large events, with no disconnect and no attempt lost", async ({
  defer,
  service,
}) => {
  const mesh = await startUp(defer, ["--sync", "2m"]);
  const user = new User(mesh.url);
  const failed = new Set<string>();
  const delivered = new Set<string>();
  const subscriber = await service((call) => {
    const key = `${call.path} ${call.id}`;
    call.body = Buffer.of();
    if (call.id.endsWith("0") && !failed.has(key)) return failed.add(key) && 503;
    return delivered.add(key) && 202;
  });
  const delivery = { retry: 1, backoffDelay: "10ms" };
  const readers = ids(8, "s").map((name) =>
    subscription(name, "c", { uri: `${subscriber.url}/${name}` }, { delivery }),
  );
  await user.apply(channel("c"), ...readers);
  await user.must(["pause", "channel/c"]);
  for (const id of ids(40)) await user.post("channel/c", eventHeaders(id), Buffer.alloc(MIB));

  await user.must(["resume", "channel/c"]);
  await user.drained("channel/c");

  expect(delivered.size).toBe(8 * 40);
  expect(eventIdsOf(await user.deadLetters())).toEqual([]);
  expect(mesh.process.stderr).not.toMatch(/slow consumer|lost NATS/i);
});

test("subscribers that hang on large events leave room for another's", async ({
  defer,
  service,
}) => {
  const user = new User((await startUp(defer, ["--sync", "2m"])).url);
  const hanging = await service((call) => void (call.body = Buffer.of()));
  const healthy = await service();
  const hung = ids(6, "hung").map((name) => subscription(name, "c", at(hanging)));
  await user.apply(channel("c"), ...hung, subscription("healthy", "c", at(healthy)));

  for (const id of ids(40)) await user.post("channel/c", eventHeaders(id), Buffer.alloc(MIB));

  await user.drained("subscription/healthy");
  expect(healthy.ids.toSorted()).toEqual(ids(40).toSorted());
  // Each of them would take all 40 if only the number of calls were bounded.
  expect(hanging.calls.length).toBeLessThan(100);
});

test("the stream that counts attempts makes way for a channel", async ({ defer, service }) => {
  const account = "jetstream: { max_streams: 5 }, users: [{ user: me }]";
  const { url } = await startConfiguredNats(
    defer,
    `accounts { a: { ${account} } }\nno_auth_user: me`,
  );
  const mesh = await startServer(defer, ["up", "--nats", url]);
  const [user, subscriber] = [new User(mesh.url), await service(() => 503)];
  const delivery = { retry: 2, backoffDelay: "10ms" };

  await user.apply(channel("c"), subscription("s", "c", at(subscriber), { delivery }));
  await user.send("channel/c", "a");
  await user.drained("channel/c");

  expect(await user.deadLetters()).toMatchObject([{ attempts: 3 }]);
  expect(mesh.process.stderr).toContain("counting attempts is off");
});

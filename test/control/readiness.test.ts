import { EventEmitter, once } from "node:events";
import { jetstreamManager } from "@nats-io/jetstream";
import { unpack } from "msgpackr";
import { expect } from "vitest";
import { create, isReady, replace, request, watch } from "../harness/control.ts";
import {
  at,
  channel,
  endpoint,
  ids,
  Process,
  readyOf,
  sequence,
  startNats,
  subscription,
  test,
  User,
} from "../harness/index.ts";

/** A subscriber whose next call for an id can be awaited, with no polling. */
async function receiver(service) {
  const arrivals = new EventEmitter();
  const { url, calls } = await service((call) => {
    arrivals.emit(call.id, call);
    return 202;
  });
  async function sendAndReceive(user, target, id) {
    const arrival = once(arrivals, id, { signal: AbortSignal.timeout(30_000) });
    const [[call]] = await Promise.all([arrival, user.send(target, id)]);
    return call;
  }
  return { url, calls, sendAndReceive };
}

const ROUNDS = Number(process.env.READINESS_ROUNDS ?? 200);

test(`an event sent the instant a new Subscription shows Ready arrives, ${ROUNDS} times over`, {
  timeout: 240_000,
}, async ({ user, service, defer }) => {
  const subscriber = await receiver(service);
  const channels = ids(10, "c");
  await user.apply(...channels.map((name) => channel(name)));

  async function rounds(name) {
    const url = user.resourceUrl("Subscription", name);
    const changes = await watch(defer, url);
    for (const id of ids(ROUNDS / channels.length, `${name}-`)) {
      const uri = `${subscriber.url}/${id}`;
      const { metadata } = await create(user, subscription(name, name, { uri }));
      await changes.until((seen) => seen.metadata.uid === metadata.uid && isReady(seen));

      const call = await subscriber.sendAndReceive(user, `channel/${name}`, id);
      expect(call.path).toBe(`/${id}`);

      await request("DELETE", `${url}?force=true`);
      await changes.until((_, type) => type === "DELETED");
    }
  }
  await Promise.all(channels.map(rounds));

  expect(new Set(subscriber.calls.map(({ id }) => id)).size).toBe(ROUNDS);
});

test.for(["Subscription", "Endpoint"])(
  "once an edit of the %s is Ready, the old subscriber gets nothing new",
  async (kind, { user, service, defer }) => {
    const subscriber = await receiver(service);
    const pointedAt = (path) => {
      const place = { url: `${subscriber.url}/${path}` };
      return kind === "Endpoint" ? endpoint("e", place) : subscription("s", "c", at(place));
    };
    const fixed = kind === "Endpoint" ? [subscription("s", "c", { ref: "e" })] : [];
    await user.apply(channel("c"), pointedAt("first"), ...fixed);
    const changes = await watch(defer, user.resourceUrl("Subscription", "s"));

    for (const id of ids(100)) {
      const { uid, generation } = (await replace(user, pointedAt(id))).metadata;
      await changes.until((seen) => {
        const sources = [seen.metadata, ...seen.status.inputs];
        const isEdited = sources.some((each) => each.uid === uid && each.generation === generation);
        return isEdited && isReady(seen);
      });
      await subscriber.sendAndReceive(user, "channel/c", id);
    }
    await user.drained("channel/c");

    expect(subscriber.calls.map(({ id, path }) => [id, path])).toEqual(
      ids(100).map((id) => [id, `/${id}`]),
    );
  },
);

test("apply --wait of an Endpoint returns once the flows that use it call the new place", async ({
  user,
  service,
}) => {
  const [before, after] = [await service(), await service()];
  await user.apply(endpoint("e", before), sequence("flow", [{ ref: "e" }]));

  await user.apply(endpoint("e", after));
  expect(await user.ready("Sequence", "flow")).toMatchObject({ status: "True" });
  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");

  expect([before.ids, after.ids]).toEqual([[], ["a"]]);
});

test("a Channel is Ready beside an unresolved Subscription, whose events wait for it", async ({
  user,
  service,
}) => {
  const [early, late] = [await service(), await service()];
  await user.store(subscription("late", "c", { ref: "late" }));
  await user.apply(channel("c"), subscription("early", "c", at(early)));
  const entry = async (name, more) => {
    const { uid } = (await user.get("Subscription", name)).metadata;
    return expect.objectContaining({ uid, ...more });
  };
  const subscribers = async () => (await user.get("Channel", "c")).status.subscribers;

  await expect
    .poll(subscribers)
    .toEqual(
      expect.arrayContaining([
        await entry("early", { ready: "True", observedGeneration: 1 }),
        await entry("late", { ready: "False", message: expect.stringContaining("Endpoint") }),
      ]),
    );
  expect(await subscribers()).toHaveLength(2);
  expect(await user.ready("Channel", "c")).toMatchObject({ status: "True" });

  await user.send("channel/c", "a");
  await expect.poll(() => early.ids).toEqual(["a"]);
  await user.apply(endpoint("late", late));
  await user.drained("channel/c");
  expect([early.ids, late.ids]).toEqual([["a"], ["a"]]);
});

test("while an Endpoint is deleted its Subscription is not Ready, and events wait", async ({
  user,
  service,
}) => {
  const [before, after] = [await service(), await service()];
  await user.apply(channel("c"), subscription("s", "c", { ref: "e" }), endpoint("e", before));

  await user.must(["delete", "endpoint/e"]);
  expect(await user.ready("Subscription", "s")).toMatchObject({
    status: "False",
    reason: "SubscriberResolveFailed",
    message: expect.stringContaining("kind: Endpoint, metadata: {name: e,"),
  });
  await user.send("channel/c", ...ids(3));
  await user.apply(endpoint("e", after));
  await user.drained("channel/c");

  expect([before.ids, after.ids.toSorted()]).toEqual([[], ids(3)]);
  expect(await user.deadLetters()).toEqual([]);
});

test("a Channel's unresolved sink holds the Subscriptions that inherit it, and no more", async ({
  user,
  service,
}) => {
  const [heir, own, sink] = [await service(() => 400), await service(), await service()];
  await user.store(subscription("heir", "c", at(heir)));
  await user.apply(
    channel("c", { delivery: { deadLetterSink: { ref: "sink" } } }),
    subscription("own", "c", at(own), { delivery: { deadLetterSink: at(sink) } }),
  );

  expect(await user.ready("Channel", "c")).toMatchObject({ status: "True" });
  expect(await user.ready("Subscription", "heir")).toMatchObject({
    status: "False",
    reason: "DeadLetterSinkResolveFailed",
  });
  await user.send("channel/c", "a");
  await user.drained("subscription/own");
  expect([heir.ids, own.ids]).toEqual([[], ["a"]]);

  await user.apply(endpoint("sink", sink));
  await expect.poll(() => [heir.ids, sink.ids]).toEqual([["a"], ["a"]]);
});

test("a cluster's name for a Service, and a uri beside a ref, lead to the Endpoint", async ({
  user,
  service,
}) => {
  const subscriber = await service();
  const host = `shop.${user.namespace}.svc`;
  const core = { apiVersion: "v1", kind: "Service", name: "shop" };
  const routes = [
    { to: { uri: `http://${host}` }, path: "/api/orders" },
    { to: { uri: `http://${host}.cluster.local:8080/paid?x=1` }, path: "/paid?x=1" },
    { to: { ref: core }, path: "/api/orders" },
    { to: { ref: "shop", uri: "refunds" }, path: "/api/refunds" },
    { to: { ref: core, uri: "/health?deep" }, path: "/health?deep" },
  ];
  await user.apply(
    endpoint("shop", { url: `${subscriber.url}/api/orders` }),
    channel("c"),
    ...routes.map(({ to }, index) => subscription(`s${index}`, "c", to)),
  );

  for (const [index, { path }] of routes.entries()) {
    const { status } = await user.get("Subscription", `s${index}`);
    expect(status.physicalSubscription.subscriberUri).toBe(subscriber.url + path);
  }
  await user.send("channel/c", "a");
  await user.drained("channel/c");
  expect(subscriber.calls.map(({ path }) => path).toSorted()).toEqual(
    routes.map(({ path }) => path).toSorted(),
  );
});

/** Starts each service once the one before is ready, or says that it waits for the gateway. */
async function serveInOrder(defer, order) {
  const nats = await startNats(defer);
  const serve = (name) => {
    const flags = ["--nats", nats.url, "--port", "0", "--drain-timeout", "200ms", "-o", "json"];
    const process = new Process(["serve", name, ...flags]);
    defer(() => process.stop());
    return process;
  };
  const urlOf = async (process) => JSON.parse((await process.printed(/^\{.*\n/))[0]).url;

  const processes = {};
  for (const name of order) {
    processes[name] = serve(name);
    if (processes.gateway) await urlOf(processes[name]);
    else await processes[name].printed(/waiting for a gateway/, "stderr");
  }
  for (const process of Object.values(processes)) {
    expect((await fetch(`${await urlOf(process)}/readyz`)).status).toBe(200);
  }
  return { user: new User(await urlOf(processes.gateway)), processes, serve };
}

test.for([
  "gateway, coordinator, subscription, channel",
  "channel, subscription, coordinator, gateway",
])(
  "started as %s, nothing new is Ready while the channel service is away",
  async (order, { defer, service }) => {
    const [before, after] = [await service(), await service()];
    const { user, processes, serve } = await serveInOrder(defer, order.split(", "));
    await user.apply(sequence("flow", [at(before)]));
    const step = () => user.get("Subscription", "flow-kn-sequence-0");

    expect(await processes.channel.stop()).toBe(0);
    await replace(user, sequence("flow", [at(after)]));
    await expect.poll(async () => (await step()).status.observedGeneration).toBe(2);
    await expect
      .poll(() => user.ready("Sequence", "flow"))
      .toMatchObject({ message: expect.stringContaining("channel service") });
    const waiting = await user.cli(["wait", "sequence/flow", "--timeout", "300ms"]);

    expect(waiting).toMatchObject({ code: 1, stderr: expect.stringContaining("channel service") });
    expect(readyOf(await step())).toMatchObject({ status: "Unknown" });

    serve("channel");
    await user.must(["wait", "sequence/flow"]);
    await user.send("sequence/flow", "a");
    await user.drained("sequence/flow");
    expect([before.ids, after.ids]).toEqual([[], ["a"]]);
  },
);

test("the handshake is msgpack between actors, and leaves the policy in the consumer", async ({
  user,
  service,
  nats,
}) => {
  const step = await service();
  const heard = [];
  nats.subscribe("millrace.actors.>", {
    callback: (_, { subject, data }) => void heard.push({ subject, ...unpack(data) }),
  });
  await nats.flush();

  await user.apply(sequence("flow", [{ ...at(step), delivery: { retry: 7 } }]));
  await nats.flush();

  const child = "flow-kn-sequence-0";
  const { uid } = (await user.get("Subscription", child)).metadata;
  const stream = await user.streamOf(child);
  const { config } = await (await jetstreamManager(nats)).consumers.info(stream, uid);
  const policy = JSON.parse(config.metadata["millrace.policy"]);
  expect(policy).toMatchObject({
    revision: { uid, generation: 1 },
    action: { retry: 7, subscriber: { url: expect.stringContaining(step.url) } },
  });

  const ours = heard.filter((message) => {
    const { revision } = message.policy ?? message;
    return revision?.uid === uid && revision.number === policy.revision.number;
  });
  // Any message may be repeated.
  const firsts = ours.filter(({ kind }, index) => ours.findIndex((m) => m.kind === kind) === index);
  const actor = (kind, name) => `millrace.actors.${kind}.${user.namespace}.${name}`;
  expect(firsts).toMatchObject([
    { version: 1, kind: "attach", subject: actor("channels", child), policy },
    { version: 1, kind: "serving", subject: actor("channels", child) },
    { version: 1, kind: "subscriberReady", subject: actor("subscriptions", child), ready: true },
    { version: 1, kind: "stepReady", subject: actor("sequences", "flow") },
  ]);
});

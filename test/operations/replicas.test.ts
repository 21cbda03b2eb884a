import { setTimeout as sleep } from "node:timers/promises";
import { replace } from "../harness/control.ts";
import { sendMany } from "../harness/events.ts";
import {
  at,
  channel,
  type Defer,
  echo,
  eventHeaders,
  ids,
  sequence,
  startNats,
  startServer,
  subscription,
  test,
  User,
} from "../harness/index.ts";

/** One process for each name, on a NATS of their own. Dispatchers log what they deliver. */
async function startMesh(defer: Defer, ...more: string[]) {
  const nats = await startNats(defer);
  const serve = (name: string) =>
    startServer(defer, [
      "serve",
      name,
      "--nats",
      nats.url,
      "--drain-timeout",
      "8s",
      "--log-deliveries",
    ]);
  const names = ["gateway", "channel", "coordinator", "subscription", ...more];
  const servers = await Promise.all(names.map(serve));
  const named = (name: string) =>
    servers.filter((_, index) => names[index] === name).map((each) => each.process);
  return { nats, names, servers, serve, named, user: new User(servers[0].url) };
}

test.concurrent("replicas share the events", async ({ defer, service, expect }) => {
  const { user, named } = await startMesh(defer, "subscription");
  const subscriber = await service();
  await user.apply(channel("c"), subscription("s", "c", at(subscriber)));
  const dispatchers = named("subscription");
  await sendMany(user, "channel/c", ids(300, "shared"));
  await user.drained("channel/c");
  expect(subscriber.calls).toHaveLength(300);
  for (const dispatcher of dispatchers) await dispatcher.printed(/delivered/, "stderr");
});

test.concurrent("the calls of a killed replica are made again by another, and its actors move", async ({
  defer,
  service,
  expect,
}) => {
  const { user, named, serve } = await startMesh(defer, "channel", "coordinator");
  const subscriber = await service((call) => (call.attempt === 1 ? undefined : 202));
  const flows = (timeout: string) =>
    ids(6, "flow").map((name) => sequence(name, [at(subscriber)], { delivery: { timeout } }));
  await user.apply(...flows("1h"));
  await user.send("sequence/flow0", ...ids(10));
  await expect.poll(() => subscriber.calls).toHaveLength(10);
  await serve("subscription");

  for (const name of ["subscription", "channel", "coordinator"])
    await named(name)[0].stop("SIGKILL");
  await user.apply(...flows("2h"));
  await user.drained("sequence/flow0");

  expect(subscriber.ids.toSorted()).toEqual([...ids(10), ...ids(10)].toSorted());
  expect(await user.deadLetters()).toEqual([]);
});

test.concurrent("frozen replicas hold up no edit, and wake without calling the old subscriber", async ({
  defer,
  service,
  expect,
}) => {
  const { user, named } = await startMesh(defer, "subscription", "channel", "coordinator");
  const [old, fresh] = [await service(), await service()];
  const names = ids(16, "c");
  const direct = (subscriber) => names.map((name) => subscription(name, name, at(subscriber)));
  await user.apply(
    ...names.map((name) => channel(name)),
    ...direct(old),
    sequence("flow", [at(old)]),
  );

  const frozen = ["subscription", "channel", "coordinator"].map((name) => named(name)[0]);
  for (const replica of frozen) replica.signal("SIGSTOP");
  // Edits that need no takeover are Ready at once, while the frozen replica's pulls are still
  // open. So it finds new events in its socket when it wakes.
  await Promise.all(
    direct(fresh).map(async (edit) => {
      const { name } = edit.metadata;
      await replace(user, edit);
      await expect.poll(() => user.ready("Subscription", name)).toMatchObject({ status: "True" });
      await sendMany(user, `channel/${name}`, ids(10, `${name}-`));
    }),
  );
  await user.apply(sequence("flow", [at(fresh)]));
  for (const replica of frozen) replica.signal("SIGCONT");

  await named("subscription")[1].stop();
  await user.send("sequence/flow", "last");
  const sent = [...names.flatMap((name) => ids(10, `${name}-`)), "last"];
  await expect.poll(() => new Set(fresh.ids)).toEqual(new Set(sent));
  expect(await frozen[0].stop()).toBe(0);
  expect(old.ids).toEqual([]);
});

test.concurrent("a rolling restart repeats no call, and makes no dead letter", async ({
  defer,
  service,
  expect,
}) => {
  const { names, servers, serve, user } = await startMesh(defer, "subscription");
  const slow = await service((call) => sleep(300, echo(call)));
  const end = await service(() => sleep(300, 202));
  await user.apply(sequence("flow", [at(slow), at(end)]));

  const sent: string[] = [];
  for (const [index, name] of names.entries()) {
    const replacement = await serve(name);
    if (name === "gateway") user.url = replacement.url;
    const batch = ids(200, `${index}-`);
    sent.push(...batch);
    await sendMany(user, "sequence/flow", batch);
    expect(await servers[index].process.stop()).toBe(0);
  }
  await user.drained("sequence/flow");

  expect([slow.ids.toSorted(), end.ids.toSorted()]).toEqual([sent.toSorted(), sent.toSorted()]);
  expect(await user.deadLetters()).toEqual([]);
});

test.concurrent("a call that outlasts the drain is handed back, and is no failure", async ({
  defer,
  service,
  expect,
}) => {
  const nats = await startNats(defer);
  const up = () => startServer(defer, ["up", "--nats", nats.url]);
  const first = await up();
  const subscriber = await service((call) => (call.attempt === 1 ? undefined : 202));
  await new User(first.url).apply(sequence("flow", [at(subscriber)]));
  await new User(first.url).send("sequence/flow", "a");
  await expect.poll(() => subscriber.ids).toEqual(["a"]);

  const user = new User((await up()).url);
  expect(await first.process.stop()).toBe(0);
  await user.drained("sequence/flow");

  expect(subscriber.ids).toEqual(["a", "a"]);
  expect(await user.deadLetters()).toEqual([]);
});

test.concurrent("with NATS down for a minute, ingress answers 503, and all recovers by itself", async ({
  defer,
  service,
  expect,
}) => {
  const { user, nats, servers } = await startMesh(defer);
  const [first, end] = [await service((call) => sleep(100, echo(call))), await service()];
  await user.apply(sequence("flow", [at(first), at(end)]));
  const accepted = ids(500);
  await sendMany(user, "sequence/flow", accepted);
  const probes = (path: string) =>
    Promise.all(servers.map(async ({ url }) => (await fetch(url + path)).status));

  await nats.stop();
  await expect.poll(() => probes("/readyz")).toEqual([503, 503, 503, 503]);
  // The length of the outage is the fault: a client's default is to give up after 20 s.
  for (const until = performance.now() + 60_000; performance.now() < until; await sleep(500)) {
    const { status, headers } = await user.post("sequence/flow", eventHeaders("refused"));
    expect([status, headers.get("retry-after")]).toEqual([503, "1"]);
  }
  expect(await probes("/healthz")).toEqual([200, 200, 200, 200]);
  expect(await user.cli(["get"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("NATS"),
  });
  await nats.start();

  await expect.poll(() => probes("/readyz")).toEqual([200, 200, 200, 200]);
  await user.apply(sequence("flow", [at(first), at(end)], { delivery: { retry: 1 } }));
  await user.send("sequence/flow", "after");
  await user.drained("sequence/flow");
  expect(new Set(end.ids)).toEqual(new Set([...accepted, "after"]));
  expect(await user.deadLetters()).toEqual([]);
}, 180_000);

import { jetstreamManager } from "@nats-io/jetstream";
import { expect } from "vitest";
import { startOnCluster } from "../harness/clustered.ts";
import { startConfiguredNats } from "../harness/configured-nats.ts";
import { withHeaders } from "../harness/events.ts";
import {
  at,
  channel,
  echo,
  eventHeaders,
  ids,
  ref,
  replying,
  scratchFolder,
  startNats,
  startServer,
  subscription,
  test,
  User,
} from "../harness/index.ts";
import { haltable } from "../harness/inspection.ts";
import { startInspected } from "../harness/streams.ts";

const keysOf = ({ calls }) => calls.map(({ headers }) => headers["idempotency-key"]);

/** `channel/in` calls `step`, whose replies go through `channel/next` to `end`. */
const chain = (step, end) => [
  channel("in"),
  channel("next"),
  subscription("step", "in", at(step), { reply: ref("Channel", "next") }),
  subscription("end", "next", at(end)),
];

test("a reply is stored although JetStream remembers its id without it", async ({
  user,
  nats,
  service,
}) => {
  const { streams } = await jetstreamManager(nats);
  const end = await service();
  const step = await service(async (call) => {
    // This is the state that a crash inside a group commit leaves behind.
    const id = `${String(call.headers["idempotency-key"])}-reply`;
    const headers = withHeaders({ ...eventHeaders("dropped"), "Nats-Msg-Id": id });
    const { stream, seq } = (
      await nats.request(user.subjectOf("channel/next"), "{}", headers)
    ).json();
    await streams.deleteMessage(stream, seq);
    return echo(call);
  });
  await user.apply(...chain(step, end));
  await user.must(["pause", "channel/next"]);

  await user.send("channel/in", "a");
  await user.drained("channel/in");
  await user.must(["resume", "channel/next"]);
  await user.drained("channel/next");

  expect(end.ids).toContain("a");
});

test("a reply that is stored twice reaches the next step under one key", async ({
  defer,
  service,
}) => {
  const { url } = await startNats(defer);
  const serve = (name, ...args) => startServer(defer, ["serve", name, "--nats", url, ...args]);
  const [gateway] = await Promise.all([
    serve("gateway", "--dedupe-window", "100ms", "--history", "0"),
    serve("channel"),
  ]);
  const doomed = await haltable(defer, gateway, "subscription");
  const [user, step, end] = [new User(gateway.url), await service(replying), await service()];
  await user.apply(...chain(step, end));

  const halted = doomed.haltAt(`$JS.ACK.${await user.streamOf("in")}`);
  await user.send("channel/in", "a");
  await halted;
  await doomed.process.stop("SIGKILL");
  await serve("subscription");
  await user.drained("channel/in");
  await user.drained("channel/next");

  expect(step.ids).toEqual(["a", "a"]);
  expect(end.calls.length).toBeGreaterThanOrEqual(2);
  expect(new Set(keysOf(end)).size).toBe(1);
});

test("a producer cannot give two events one key by writing our headers", async ({
  user,
  nats,
  service,
}) => {
  const end = await service();
  await user.apply(channel("in"), subscription("end", "in", at(end)));

  for (const more of [{}, {}, { "Nats-Msg-Id": "x1" }, { "Nats-Msg-Id": "x2" }]) {
    const headers = withHeaders({ ...eventHeaders("a"), "Millrace-Origin": "x", ...more });
    await nats.request(user.subjectOf("channel/in"), "{}", headers);
  }
  await user.drained("channel/in");

  expect(new Set(keysOf(end)).size).toBe(4);
});

const keyed = (id: string) => ({ ...eventHeaders(id), "idempotency-key": `key-${id}` });

test.for(["SIGTERM", "SIGKILL"] as const)(
  "a delivered event's key is remembered after %s and a restart",
  async (signal, { defer, service }) => {
    const data = ["--data", await scratchFolder(defer)];
    const end = await service();
    const sendBoth = async ({ user, nats }) => {
      expect(await user.post("channel/in", keyed("http"), "{}")).toMatchObject({ status: 202 });
      const headers = withHeaders({ ...eventHeaders("nats"), "Nats-Msg-Id": "n" });
      const answer = await nats.request(user.subjectOf("channel/in"), "{}", headers);
      await user.drained("channel/in");
      return answer.json();
    };
    const before = await startInspected(defer, ...data);
    await before.user.apply(channel("in"), subscription("end", "in", at(end)));
    await sendBoth(before);
    await before.mesh.process.stop(signal);

    expect(await sendBoth(await startInspected(defer, ...data))).toMatchObject({ duplicate: true });

    // A crash may repeat a call, but under the key that it had.
    expect(new Set(keysOf(end)).size).toBe(2);
  },
);

test("a key whose event JetStream dropped is stored by a resend, and then remembered", async ({
  defer,
  service,
}) => {
  const data = ["--data", await scratchFolder(defer)];
  const end = await service();
  const { mesh, user, manager } = await startInspected(defer, ...data);
  await user.apply(channel("in"), subscription("end", "in", at(end)));
  await user.post("channel/in", keyed("a"), "{}");
  await user.drained("channel/in");
  await manager.streams.deleteMessage(await user.streamOf("in"), 1);
  end.calls.length = 0;
  // The first gateway saw the event stored, and would rightly take its absence for an early trim.
  user.url = (await startServer(defer, ["serve", "gateway", "--nats", mesh.nats])).url;

  const resend = async () => {
    expect(await user.post("channel/in", keyed("a"), "{}")).toMatchObject({ status: 202 });
    await user.drained("channel/in");
    expect(end.ids).toEqual(["a"]);
  };
  await resend();
  await resend();
  // The server now forgets the first id, which no stored message carries.
  await mesh.process.stop();
  user.url = (await startInspected(defer, ...data)).mesh.url;
  await resend();
});

test("with no room for a retention consumer, a resend is still dropped", async ({
  defer,
  service,
}) => {
  const account = "jetstream: { max_consumers: 1 }, users: [{ user: me }]";
  const { url } = await startConfiguredNats(
    defer,
    `accounts { a: { ${account} } }\nno_auth_user: me`,
  );
  const mesh = await startServer(defer, ["up", "--nats", url]);
  const [user, end] = [new User(mesh.url), await service()];
  await user.apply(channel("in"), subscription("end", "in", at(end)));

  for (let sends = 0; sends < 2; sends++) {
    expect(await user.post("channel/in", keyed("a"), "{}")).toMatchObject({ status: 202 });
    await user.drained("channel/in");
  }

  expect(end.ids).toEqual(["a"]);
  expect(mesh.process.stderr).toMatch(/keeping finished events is off.*max_consumers/);
});

test("on a cluster, a resend that races with its first copy is accepted", async ({
  defer,
  service,
}) => {
  const user = new User((await startOnCluster(defer, ["up"])).url);
  await user.apply(channel("in"), subscription("s", "in", at(await service())));

  const statuses = new Set<number>();
  for (const id of ids(5)) {
    const headers = { ...eventHeaders(id), "idempotency-key": id };
    const copies = Array.from({ length: 6 }, () => user.post("channel/in", headers, "{}"));
    for (const { status } of await Promise.all(copies)) statuses.add(status);
  }
  expect([...statuses]).toEqual([202]);
});

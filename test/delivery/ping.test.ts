import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { create, request } from "../harness/control.ts";
import {
  at,
  broker,
  type Call,
  channel,
  type Defer,
  endpoint,
  parallel,
  pingSource,
  ref,
  type Service,
  scratchFolder,
  sequence,
  startNats,
  startServer,
  startUp,
  subscription,
  test,
  trigger,
  User,
} from "../harness/index.ts";
import { haltable } from "../harness/inspection.ts";

const tickOf = ({ headers }: Call) => Date.parse(String(headers["ce-time"]));
const ticksAt = (sink: Service) => sink.calls.map(tickOf).toSorted((a, b) => a - b);

/** Each second from the first of `ticks` to the last, once. */
const unbroken = (ticks: number[]) =>
  Array.from({ length: (ticks.at(-1)! - ticks[0]) / 1_000 + 1 }, (_, n) => ticks[0] + n * 1_000);

/** Resolves once `sink` has a tick that is due `seconds` or more from now. */
async function ticksPass(expect, sink: Service, seconds: number) {
  const due = Date.now() + seconds * 1_000;
  await expect.poll(() => ticksAt(sink).at(-1) ?? 0).toBeGreaterThanOrEqual(due);
}

/** Once the source is deleted, no call is still to come. */
async function finalTicks(user: User, sink: Service) {
  await user.must(["delete", "pingsource/p"]);
  return ticksAt(sink);
}

const serve = (defer: Defer, name: string, nats: string, ...flags: string[]) =>
  startServer(defer, ["serve", name, "--nats", nats, ...flags]);

async function meshWithoutCoordinator(defer: Defer, ...flags: string[]) {
  const nats = await startNats(defer);
  const names = ["gateway", "channel", "subscription"];
  const [gateway] = await Promise.all(names.map((name) => serve(defer, name, nats.url, ...flags)));
  const coordinator = async () => (await serve(defer, "coordinator", nats.url)).process;
  return { nats, gateway, coordinator, user: new User(gateway.url) };
}

test.concurrent("ticks go on after the clock has been a day ahead, and the log says so", async ({
  defer,
  service,
  expect,
}) => {
  const clock = join(await scratchFolder(defer), "clock.cjs");
  await writeFile(
    clock,
    `const { now } = Date;
    let ahead = 0;
    Date.now = () => now() + ahead;
    process.on("SIGUSR2", () => (ahead = ahead ? 0 : 86_400_000));`,
  );
  const { nats, user } = await meshWithoutCoordinator(defer);
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(clock)}` };
  const args = ["serve", "coordinator", "--nats", nats.url];
  const { process: coordinator } = await startServer(defer, args, { env });
  const sink = await service();
  await user.apply(pingSource("p", at(sink)));

  const lastTick = async () =>
    Date.parse((await user.get("PingSource", "p")).status.lastScheduleTime);
  coordinator.signal("SIGUSR2");
  await expect.poll(lastTick).toBeGreaterThan(Date.now() + 3_600_000);
  coordinator.signal("SIGUSR2");
  const setBackAt = Date.now();

  const isSince = (tick: number) => tick > setBackAt && tick <= Date.now();
  await expect.poll(() => ticksAt(sink).some(isSince)).toBe(true);
  await coordinator.printed(/the clock was set back/, "stderr");
  await coordinator.printed(/is in the future/, "stderr");
});

test.concurrent("three replicas send each tick once, whichever are killed, and none that all missed", async ({
  defer,
  service,
  expect,
}) => {
  const { user, coordinator } = await meshWithoutCoordinator(defer);
  const replicas = await Promise.all([coordinator(), coordinator(), coordinator()]);
  const sink = await service();
  await user.apply(pingSource("p", at(sink)));
  for (const replica of replicas) {
    await ticksPass(expect, sink, 1);
    await replica.stop("SIGKILL");
  }
  const downAt = Date.now();
  // The length of the outage is the fault.
  await expect.poll(() => Date.now()).toBeGreaterThan(downAt + 1_500);
  const upAt = Date.now();
  await coordinator();
  await ticksPass(expect, sink, 0);

  const ticks = await finalTicks(user, sink);
  const before = ticks.filter((tick) => tick <= downAt);
  expect(before.length).toBeGreaterThanOrEqual(4);
  expect(before).toEqual(unbroken(before));
  expect(ticks.filter((tick) => tick > downAt && tick < upAt)).toEqual([]);
  expect(new Set(sink.ids).size).toBe(ticks.length);
});

test.concurrent("replicas that stall for longer than --dedupe-window repeat no tick, nor does an outage lose one", async ({
  defer,
  service,
  expect,
}) => {
  const mesh = await meshWithoutCoordinator(defer, "--dedupe-window", "500ms");
  const { nats, gateway, user } = mesh;
  const [frozen, halted] = await Promise.all([
    mesh.coordinator(),
    haltable(defer, gateway, "coordinator"),
  ]);
  defer(() => frozen.signal("SIGCONT"));
  const sink = await service();
  await user.apply(pingSource("p", at(sink)));

  // One wakes to ticks that are long stored.
  frozen.signal("SIGSTOP");
  await ticksPass(expect, sink, 1.5);
  // The other has decided to publish, and is overtaken.
  const goOn = await halted.haltAt("Nats-Expected-Stream");
  frozen.signal("SIGCONT");
  await ticksPass(expect, sink, 1.5);
  goOn();
  await ticksPass(expect, sink, 0);
  await user.drained("pingsource/p");
  const untilOutage = ticksAt(sink);
  expect(untilOutage).toEqual(unbroken(untilOutage));

  await nats.stop();
  const downAt = Date.now();
  await expect.poll(() => Date.now()).toBeGreaterThan(downAt + 1_500);
  await nats.start();
  await ticksPass(expect, sink, 0);
  // A call whose acknowledgement the outage took is made again.
  const distinct = () => [...new Set(ticksAt(sink))];
  await expect.poll(() => distinct().length - unbroken(distinct()).length).toBe(0);
});

test.concurrent("every kind of sink gets the event, as it was written", async ({
  user,
  nats,
  service,
  expect,
}) => {
  const sink = await service();
  const path = (name: string) => ({ uri: `${sink.url}/${name}` });
  const requests: Uint8Array[] = [];
  const subject = `pings.${user.namespace}`;
  nats.subscribe(subject, {
    callback(_error, message) {
      requests.push(message.data);
      message.respond();
    },
  });
  await nats.flush();
  const data = '{ "n": 12345678901234567890, "s": "é" }\n';
  const ceOverrides = { extensions: { validate: "yes", Team: "north" } };
  const json = { contentType: "application/json", data, ceOverrides };
  const sources = [
    pingSource("http", path("http"), json),
    pingSource("nats", { uri: `nats:${subject}` }, { dataBase64: "AP8K" }),
    pingSource("channel", ref("Channel", "c")),
    pingSource("broker", ref("Broker", "b")),
    pingSource("sequence", ref("Sequence", "s")),
    pingSource("parallel", ref("Parallel", "p")),
  ];
  await user.apply(
    ...sources,
    channel("c"),
    subscription("c", "c", path("channel")),
    broker("b"),
    trigger("b", "b", path("broker")),
    sequence("s", [path("sequence")]),
    parallel("p", [{ subscriber: path("parallel") }]),
  );

  const sourceOf = (name: string) => `/apis/v1/namespaces/${user.namespace}/pingsources/${name}`;
  for (const name of ["http", "channel", "broker", "sequence", "parallel"]) {
    await expect
      .poll(() => sink.calls.find((call) => call.path === `/${name}`)?.headers)
      .toMatchObject({ "ce-type": "dev.knative.sources.ping", "ce-source": sourceOf(name) });
  }
  const { headers, body } = sink.calls.find((call) => call.path === "/http")!;
  expect(body.toString()).toBe(data);
  expect(headers).toMatchObject({
    "content-type": "application/json",
    "ce-validate": "yes",
    "ce-team": "north",
  });
  expect(Object.keys(headers).filter((name) => name.startsWith("nats-"))).toEqual([]);
  await expect.poll(() => [...(requests[0] ?? [])]).toEqual([0, 255, 10]);

  const { status } = await user.get("PingSource", "broker");
  expect(status.address).toBeUndefined();
  expect(status).toMatchObject({
    sinkUri: user.addressOf("broker/b"),
    ceAttributes: [{ type: "dev.knative.sources.ping", source: sourceOf("broker") }],
    conditions: ["Ready", "SinkProvided", "Deployed", "Delivering"].map((type) => ({
      type,
      status: "True",
    })),
  });
  await user.must(["delete", "-f", "-", "--force"], { stdin: JSON.stringify(sources) });
});

test.concurrent("ticks wait for a sink that does not resolve, and through a pause", async ({
  defer,
  service,
  expect,
}) => {
  const secrets = await scratchFolder(defer);
  await writeFile(join(secrets, "token"), "sesame\n");
  const { url } = await startUp(defer, ["--secrets", secrets, "--max-event-bytes", "1024"]);
  const [user, sink] = [new User(url), await service()];
  const lastTick = async () => (await user.get("PingSource", "p")).status.lastScheduleTime;

  const large = pingSource("p", at(sink), { data: "x".repeat(1_025) });
  const refusal = await request("POST", user.resourceUrl("PingSource"), large);
  expect(refusal.body.message).toMatch(/^spec\.data .*--max-event-bytes/);

  await create(user, pingSource("p", { ref: "later" }));
  await expect.poll(lastTick).toBeDefined();
  const firstHeld = Date.parse(await lastTick());
  await expect
    .poll(() => user.ready("PingSource", "p"))
    .toMatchObject({ status: "False", message: expect.stringContaining("sink: no Endpoint") });
  expect((await request("DELETE", user.resourceUrl("PingSource", "p"))).status).toBe(409);
  await user.apply(endpoint("later", sink, { headers: { Authorization: { secret: "token" } } }));
  await expect.poll(() => ticksAt(sink)).toContain(firstHeld);
  expect(sink.calls[0].headers.authorization).toBe("sesame");

  await user.must(["pause", "pingsource/p"]);
  const pausedAt = Date.now();
  await expect.poll(async () => Date.parse(await lastTick())).toBeGreaterThan(pausedAt + 1_000);
  expect(await user.delivering("PingSource", "p")).toMatchObject({ reason: "Paused" });
  expect(ticksAt(sink).at(-1)).toBeLessThan(pausedAt);
  await user.must(["resume", "pingsource/p"]);

  const ticks = await finalTicks(user, sink);
  expect(ticks).toEqual(unbroken(ticks));
  expect(ticks.at(-1)).toBeGreaterThan(pausedAt + 1_000);
});

test.concurrent("a tick is retried, kept as a dead letter and replayed", async ({
  user,
  service,
  expect,
}) => {
  const sink = await service(({ id, attempt }) =>
    id === sink.ids[0] ? ([503, 400][attempt - 1] ?? 202) : 202,
  );
  await user.apply(pingSource("p", at(sink)));
  await expect
    .poll(() => user.deadLetters("pingsource/p"))
    .toMatchObject([{ code: 400, attempts: 2 }]);
  expect(await user.must(["describe", "pingsource/p"])).toMatch(
    /schedule +\* \* \* \* \* \* in UTC[^]*retry 10[^]*1 dead letter/,
  );

  await user.must(["dead", "replay", "pingsource/p", "--all"]);
  await expect.poll(() => sink.ids.filter((id) => id === sink.ids[0])).toHaveLength(3);
  const ticks = [...new Set(await finalTicks(user, sink))];
  expect(ticks).toEqual(unbroken(ticks));
});

test.concurrent("an edit holds from Ready on, and deletion leaves nothing behind", async ({
  user,
  nats,
  service,
  expect,
}) => {
  const [old, edited] = [await service(), await service()];
  await user.apply(pingSource("p", at(old), { data: "old" }));
  await ticksPass(expect, old, 0);
  const manifests = [
    endpoint("e", edited),
    pingSource("p", { ref: "e" }, { data: "new", schedule: "*/2 * * * * *" }),
  ];
  await user.apply(...manifests);
  const readyAt = Date.now();
  await ticksPass(expect, edited, 1);
  const { uid } = (await user.get("Channel", "p-kn-pingsource")).metadata;
  const { streams } = await jetstreamManager(nats);
  await expect(streams.info(`millrace_channel_${uid}`)).resolves.toBeDefined();

  const output = await user.must(["delete", "-f", "-"], { stdin: JSON.stringify(manifests) });

  expect(output).toMatch(/^pingsource\/p .*deleted\nendpoint\/e .*deleted\n$/);
  expect(ticksAt(old).at(-1)).toBeLessThan(readyAt);
  const later = edited.calls.filter((call) => tickOf(call) > readyAt);
  expect(new Set(later.map((call) => `${call.body.toString()} ${tickOf(call) % 2_000}`))).toEqual(
    new Set(["new 0"]),
  );
  for (const kind of ["PingSource", "Channel", "Subscription"] as const) {
    expect((await user.get(kind, "")).items).toEqual([]);
  }
  await expect(streams.info(`millrace_channel_${uid}`)).rejects.toThrow("not found");
});

test.concurrent("a bad schedule or time zone is refused at apply, with its place", async ({
  user,
  expect,
}) => {
  const yaml = (name: string, line: string) =>
    `apiVersion: sources.knative.dev/v1\nkind: PingSource\nmetadata: { name: ${name} }\n` +
    `spec:\n  sink: { ref: e }\n  ${line}\n`;
  const stdin = `${yaml("a", 'schedule: "61 * * * *"')}---\n${yaml("b", "timezone: Mars/Base")}`;

  const { code, stderr } = await user.cli(["apply", "-f", "-"], { stdin });

  expect(code).toBe(1);
  expect(stderr).toMatch(/:6:\d+: spec\.schedule has "61" for the minute; expected 0 to 59/);
  expect(stderr).toMatch(/:13:\d+: spec\.timezone names the unknown time zone "Mars\/Base"/);
  expect((await user.get("PingSource", "")).items).toEqual([]);
});

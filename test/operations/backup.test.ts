import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@millrace/api";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { startCluster } from "../faults/cluster.ts";
import { WANTS_CLUSTER } from "../harness/clustered.ts";
import { startConfiguredNats } from "../harness/configured-nats.ts";
import {
  at,
  broker,
  channel,
  type Defer,
  echo,
  eventHeaders,
  ids,
  millrace,
  Process,
  ROOT,
  ref,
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

const PATIENTLY = { timeout: 30_000 };

/** The flags that name a new NATS with nothing in it. */
async function emptyNats(defer: Defer) {
  if (!WANTS_CLUSTER) return ["--nats", (await startNats(defer)).url];
  const { urls } = await startCluster(defer, await scratchFolder(defer), 3, false);
  return ["--nats", urls.join(), "--stream-replicas", "3"];
}

/** Stores more than sockets can buffer, so that a client which stops reading stops the copy. */
async function addBallast(user: User) {
  await user.apply(channel("ballast"), subscription("ballast", "ballast", { uri: user.url }));
  await (await user.library()).pause("channel/ballast");
  const { send } = await user.library();
  for (let count = 0; count < 40; count++) {
    await send("channel/ballast", { type: "ballast", data: randomBytes(500_000) });
  }
}

/** Starts a backup, and calls `during` while the copy stands still. Resolves to the file's bytes. */
async function backUpAround(server: string, during: () => Promise<unknown>) {
  const restarts: string[] = [];
  let blocks: Buffer[] = [];
  let isFirst = true;
  await new Client({ server }).backUp(async (part) => {
    if (isFirst) await during();
    isFirst = false;
    if (part.kind === "bytes") return void blocks.push(Buffer.from(part.base64, "base64"));
    restarts.push(part.cause);
    blocks = [];
  });
  return { restarts, bytes: Buffer.concat(blocks) };
}

// These tests mostly wait, for a hold to run out or for an ack wait, so they run side by side.
test.concurrent("a backup under load restores every unfinished event", async ({
  defer,
  service,
  expect,
}) => {
  const file = join(await scratchFolder(defer), "mesh.backup");
  const original = await startServer(defer, ["up", ...(await emptyNats(defer))]);
  const user = new User(original.url);
  const [ring, hanging, failing, last] = [
    // The delay keeps events far from the limit on hops, and spreads their moves over time.
    await service((call) => sleep(Math.random() * 200, echo(call))),
    await service(() => undefined),
    await service(() => 400),
    await service(),
  ];
  const picky = await service(({ id }) => (id === "stuck" ? 503 : 202));
  // Events go round and round these, so in any order of copying some move to a stream that is done.
  const stops = ["a", "b", "c", "d"];
  await user.apply(
    ...stops.flatMap((name, index) => [
      channel(name),
      subscription(name, name, at(ring), { reply: ref("Channel", stops[(index + 1) % 4]) }),
    ]),
    broker("shop"),
    trigger("picky", "shop", at(picky), {
      delivery: { retry: 1000, backoffDelay: "200ms", backoffPolicy: "linear" },
    }),
    trigger("later", "shop", ref("Sequence", "later")),
    sequence("later", [{ name: "wait", delay: "1h" }, at(last)]),
    sequence("failing", [at(failing)]),
    channel("shared"),
    ...["paused", "ahead", "also-ahead"].map((name) => subscription(name, "shared", at(picky))),
  );
  await (await user.library()).pause("subscription/paused");
  const sendKeyed = () =>
    user.post("channel/shared", { ...eventHeaders("keyed"), "idempotency-key": "k" }, "{}");
  await sendKeyed();
  await user.send("channel/shared", ...ids(4, "shared"));
  for (const name of ["ahead", "also-ahead"]) await user.drained(`subscription/${name}`);
  // This Subscription has no claim to the events that came before it.
  await user.apply(subscription("hanging", "shared", at(hanging)));
  await user.send("channel/shared", "in-a-call");
  await user.send("sequence/failing", "dead");
  const accepted = ["stuck", ...ids(20, "early")];
  await user.send("broker/shop", ...accepted);
  const circling = ids(60, "round");
  for (const [index, id] of circling.entries()) await user.send(`channel/${stops[index % 4]}`, id);
  await expect.poll(() => user.deadLetters()).toHaveLength(1);
  await expect.poll(() => [hanging.ids, picky.ids.length > 20]).toEqual([["in-a-call"], true]);

  // Ingress stays open: `send` fails on any answer but 202.
  const backup = user.start(defer, ["backup", file]);
  for (let count = 0; backup.isRunning; count++) await user.send("broker/shop", `late${count}`);
  expect(backup.stdout + backup.stderr).toMatch(
    /^Backed up 18 resources, \d+ unfinished events and 1 dead letter to .*mesh.backup/,
  );
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  expect(await readdir(join(file, ".."))).toEqual(["mesh.backup"]);
  const callsBefore = ring.calls.length;
  await expect.poll(() => ring.calls.length).toBeGreaterThan(callsBefore);
  await original.process.stop();

  const keyBefore = hanging.calls[0].headers["idempotency-key"];
  for (const each of [ring, hanging, picky]) each.calls.length = 0;
  for (const each of [ring, hanging, picky]) each.behaviour = () => 202;
  const restored = WANTS_CLUSTER
    ? await startServer(defer, ["up", ...(await emptyNats(defer)), "--restore", file])
    : await startUp(defer, ["--restore", file]);
  user.url = restored.url;
  await restored.process.printed(/held, as the mesh was restored.*resume --all/, "stderr");
  expect(await user.must(["get"])).toMatch(/True +Restored[^]*millrace resume --all/);
  expect(await user.deadLetters()).toMatchObject([{ event: { id: "dead" } }]);
  expect([ring, hanging, picky, last].flatMap((each) => each.ids)).toEqual([]);

  expect(await user.cli(["resume", "--all"])).toEqual({
    code: 0,
    stdout: "Deliveries resumed.\n",
    stderr: "subscription/paused was paused on its own: millrace resume subscription/paused\n",
  });
  await expect.poll(() => new Set(ring.ids), PATIENTLY).toEqual(new Set(circling));
  await expect.poll(() => picky.ids, PATIENTLY).toContain("stuck");
  await expect.poll(() => hanging.ids, PATIENTLY).toContain("in-a-call");
  const repeat = hanging.calls.find(({ id }) => id === "in-a-call");
  expect(repeat.headers["idempotency-key"]).toBe(keyBefore);
  expect(hanging.ids).toEqual(["in-a-call"]);
  for (const target of ["broker/shop", "sequence/later"]) await user.drained(target);
  await (await user.library()).retry("sequence/later");
  await expect.poll(() => last.ids, PATIENTLY).toEqual(expect.arrayContaining(accepted));
  // What only one Subscription still needs has stayed, and so has its producer's key. But
  // nats-server 2.15 knows that key only after a restart, which `up` gives only to its own.
  if (!WANTS_CLUSTER) expect(await sendKeyed()).toMatchObject({ status: 202 });
  expect(await (await user.library()).get("subscription/paused")).toMatchObject({ backlog: 6 });
  expect(restored.process.stderr).not.toMatch(/damaged/);
});

test.concurrent("a backup or a restore that is disturbed does no harm", async ({
  defer,
  service,
  expect,
}) => {
  const folder = await scratchFolder(defer);
  const file = join(folder, "mesh.backup");
  const natsFlags = await emptyNats(defer);
  const [mesh, gateway] = await Promise.all([
    startServer(defer, ["up", ...natsFlags]),
    startServer(defer, ["serve", "gateway", ...natsFlags]),
  ]);
  const user = new User(mesh.url);
  const library = await user.library();
  const step = await service(({ id, attempt }) => (id === "dead" && attempt === 1 ? 400 : 202));
  await user.apply(sequence("orders", [at(step)]));
  await addBallast(user);
  await user.send("sequence/orders", "dead");
  await expect.poll(() => user.deadLetters()).toHaveLength(1);

  // An operator's replay moves an event in spite of the hold, so the copy begins again.
  const { restarts, bytes } = await backUpAround(mesh.url, async () => {
    await library.replay({ all: true });
    expect(step.ids).toEqual(["dead"]);
  });
  expect(restarts).toEqual(["events or dead letters were moved or removed"]);
  await writeFile(file, bytes);
  await expect.poll(() => step.ids).toEqual(["dead", "dead"]);

  const hangUp = async () => {
    await user.send("sequence/orders", "client-gone");
    throw new Error("hung up");
  };
  await expect(backUpAround(mesh.url, hangUp)).rejects.toThrow("hung up");
  await expect.poll(() => step.ids, PATIENTLY).toContain("client-gone");

  const kill = async () => {
    await user.send("sequence/orders", "gateway-gone");
    await gateway.process.stop("SIGKILL");
  };
  await expect(backUpAround(gateway.url, kill)).rejects.toThrow("cut short");

  // While that hold runs out: a mesh that is not empty, and then a restore that is killed.
  const refused = await millrace(["restore", file, ...natsFlags]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("is not empty") });
  const target = await emptyNats(defer);
  const watcher = await connect({ servers: target[1].split(",") });
  defer(() => watcher.close());
  const uploads = watcher.subscribe("$JS.API.STREAM.RESTORE.millrace_dead", { max: 1 });
  await watcher.flush();
  const killed = new Process(["restore", file, ...target]);
  for await (const _ of uploads) await killed.stop("SIGKILL");
  const halfway = await millrace(["up", "--port", "0", ...target]);
  expect(halfway).toMatchObject({ code: 1, stderr: expect.stringContaining("has not finished") });
  const restored = new User((await startServer(defer, ["up", ...target, "--restore", file])).url);
  const { get } = await restored.library();
  expect(await get("channel/ballast")).toMatchObject({ backlog: 40 });
  expect(await get("sequence/orders")).toMatchObject({ backlog: 1, deadLetters: 0 });
  // This time voids what deliveries had claimed before the backup.
  const { streams } = await jetstreamManager(watcher);
  const format = await streams.getMessage("KV_millrace_resources", {
    last_by_subj: "$KV.millrace_resources.format",
  });
  expect(format.json()).toMatchObject({ version: 2, restoredAtMs: expect.any(Number) });

  await expect.poll(() => step.ids, PATIENTLY).toContain("gateway-gone");

  await writeFile(file, bytes.subarray(0, -1));
  const data = join(folder, "data");
  const cut = await millrace(["up", "--port", "0", "--data", data, "--restore", file]);
  expect(cut).toMatchObject({ code: 1, stderr: expect.stringContaining("cut short") });
  expect(existsSync(data)).toBe(false);
});

test.concurrent("backups need the documented permissions, and say so", async ({
  defer,
  expect,
}) => {
  const file = join(await scratchFolder(defer), "mesh.backup");
  const page = await readFile(join(ROOT, "docs/security.md"), "utf8");
  const documented = /```conf\n([^]*?)```/.exec(page)![1].replaceAll(/\$\w+_PASSWORD/g, "secret");
  const without = documented.replaceAll(/.*(SNAPSHOT|RESTORE).*\n/g, "");
  const natsWith = async (config: string) => {
    const { address } = await startConfiguredNats(defer, config);
    return ["--nats", `millrace:secret@${address}`];
  };
  const backUpOn = async (config: string) => {
    const mesh = await startServer(defer, ["serve", "gateway", ...(await natsWith(config))]);
    return (await new User(mesh.url).library()).backup(file);
  };
  const restoreOn = async (config: string) =>
    millrace(["restore", file, ...(await natsWith(config))]);

  await Promise.all([
    expect(backUpOn(without)).rejects.toThrow(/backups are off.*\$JS.SNAPSHOT.>/),
    expect(backUpOn(documented)).resolves.toMatchObject({ resources: 0, unfinished: 0 }),
  ]);
  expect(await Promise.all([restoreOn(without), restoreOn(documented)])).toMatchObject([
    { code: 1, stderr: expect.stringContaining("backups are off") },
    { code: 0, stderr: expect.stringContaining("Restored 0 resources") },
  ]);
});

import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { startConfiguredNats } from "../harness/configured-nats.ts";
import { create } from "../harness/control.ts";
import { jsonEvent, sendMany, settled } from "../harness/events.ts";
import {
  at,
  broker,
  channel,
  echo,
  eventHeaders,
  ids,
  scratchFolder,
  sequence,
  startServer,
  startUp,
  subscription,
  test,
  trigger,
  User,
} from "../harness/index.ts";

const KIB = 1024;
const MIB = 1024 * KIB;
const RETRYING = { retry: 100_000, backoffDelay: "100ms", backoffMax: "500ms" };
const account = (limits: string) =>
  `accounts { a: { jetstream: { ${limits} }, users: [{ user: me }] } }\nno_auth_user: me`;

async function startOn(defer, config: string, jetstream = "") {
  const { url } = await startConfiguredNats(defer, config, jetstream);
  const mesh = await startServer(defer, ["up", "--nats", url]);
  return { mesh, user: new User(mesh.url) };
}

/** Sends events of 50 KiB, eight at a time and then singly, until a single one is refused. */
async function fill(user: User, target: string, prefix = "e") {
  const accepted: string[] = [];
  const send = (id: string) => user.post(target, eventHeaders(id), Buffer.alloc(50 * KIB));
  for (let round = 0, together = 8; round < 200; round++) {
    const sent = ids(together, `${prefix}${round}-`);
    const answers = await Promise.all(sent.map(send));
    accepted.push(...sent.filter((_id, index) => answers[index].status === 202));
    const refusal = answers.find(({ status }) => status !== 202);
    if (refusal && together === 1) return { accepted, refusal };
    if (refusal) together = 1;
  }
  throw new Error("no event was refused");
}

const LIMITS = [
  ["server", "", "max_file_store: 8MB"],
  ["account", account("max_file: 8MB"), ""],
];

test.for(LIMITS)(
  "a Sequence that fills the %s's storage can be paused, drained and deleted",
  async ([, config, limit], { defer, service }) => {
    const { user } = await startOn(defer, config, limit);
    const [first, last] = [await service(() => 503), await service()];
    const flow = (name) => sequence(name, [at(first), at(last)], { delivery: RETRYING });
    await user.apply(flow("f"));

    const { accepted, refusal } = await fill(user, "sequence/f");
    expect(refusal).toMatchObject({ status: 503, text: expect.stringContaining("storage limit") });
    expect(accepted.length).toBeGreaterThan(80);
    expect(await user.ready("Sequence", "f")).toMatchObject({
      status: "False",
      reason: "StorageFull",
    });
    await user.must(["pause", "sequence/f"]);
    await user.must(["resume", "sequence/f"]);

    first.behaviour = (call) => echo(call);
    await user.drained("sequence/f");
    expect([...new Set(last.ids)].toSorted()).toEqual(accepted.toSorted());
    expect(await user.deadLetters()).toEqual([]);
    await expect.poll(() => user.ready("Sequence", "f")).toMatchObject({ status: "True" });

    first.behaviour = () => 503;
    await fill(user, "sequence/f", "again");
    await user.must(["delete", "sequence/f", "--force"]);
    await user.apply(flow("g"));
    await user.send("sequence/g", "fits");
  },
);

test.for(LIMITS)(
  "finished events give way before the %s's storage refuses one",
  async ([, config, limit], { defer, service }) => {
    const { user } = await startOn(defer, config, limit);
    const subscriber = await service();
    await user.apply(channel("c"), subscription("s", "c", at(subscriber)));

    for (const id of ids(100)) {
      const { status } = await user.post("channel/c", eventHeaders(id), Buffer.alloc(250 * KIB));
      expect(status).toBe(202);
      await expect.poll(() => subscriber.ids).toContain(id);
    }
  },
);

/** A small file system of its own, which needs root. */
async function smallDisk(defer) {
  const path = await scratchFolder(defer);
  try {
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=32m", "tmpfs", path], { stdio: "ignore" });
  } catch {
    return undefined;
  }
  defer(() => execFileSync("umount", ["--lazy", path]));
  return path;
}

test("`up` refuses before its disk is full, and says so if it fills anyway", async ({
  defer,
  service,
  skip,
}) => {
  const disk = await smallDisk(defer);
  if (disk === undefined) return skip("mounting a small disk needs root");
  const data = ["--data", join(disk, "data")];
  const mesh = await startUp(defer, data);
  const [user, subscriber] = [new User(mesh.url), await service(() => 503)];
  await user.apply(channel("c"), subscription("s", "c", at(subscriber), { delivery: RETRYING }));
  const readyz = async () => (await fetch(`${user.url}/readyz`)).text();
  // Another program takes most of the disk, which JetStream's own limit knows nothing of.
  writeFileSync(join(disk, "other"), Buffer.alloc(20 * MIB));

  const { accepted, refusal } = await fill(user, "channel/c");
  expect(refusal).toMatchObject({ status: 503, text: expect.stringContaining("nearly full") });
  expect(await user.ready("Channel", "c")).toMatchObject({
    status: "False",
    reason: "StorageFull",
  });
  expect(await readyz()).toContain("nearly full");
  expect(mesh.process.stderr).not.toContain("no space left");

  expect(() => writeFileSync(join(disk, "more"), Buffer.alloc(20 * MIB))).toThrow("ENOSPC");
  // Nothing stops a NATS producer, whose event the server then fails to write.
  const nats = await connect({ servers: mesh.nats });
  nats.publish(
    user.subjectOf("channel/c"),
    JSON.stringify(jsonEvent("unanswered", { data: "x".repeat(50 * KIB) })),
  );
  await nats.drain();
  await expect.poll(readyz).toContain("could not write");
  for (const file of ["other", "more"]) rmSync(join(disk, file));
  expect((await user.post("channel/c", eventHeaders("late"), "{}")).text).toContain("then restart");

  await mesh.process.stop();
  const taken = new Set<string>();
  subscriber.behaviour = ({ id }) => taken.add(id) && 202;
  user.url = (await startUp(defer, data)).url;
  await user.send("channel/c", "after");
  await user.drained("channel/c");
  expect([...accepted, "after"].filter((id) => !taken.has(id))).toEqual([]);
});

test.for([
  ["a limit on pulls", "", "limits { max_request_batch: 50 }"],
  ["the server's limit on pending events", "", "limits { max_ack_pending: 500 }"],
  ["the account's limit on pending events", account("max_ack_pending: 500"), ""],
  ["max_bytes_required", account("max_bytes_required: true, max_file: 512MB"), ""],
  ["max_bytes_required, and no limit", account("max_bytes_required: true"), ""],
  ["a limit on each stream", account("max_bytes_required: true, disk_max_stream_bytes: 4MB"), ""],
])("it works under %s", async ([, config, limits], { defer, service }) => {
  const { user } = await startOn(defer, config, limits);
  const [sink, plain] = [await service(), await service(({ id }) => (id === "e1" ? 400 : 202))];
  const ordered = await service();
  await user.apply(
    broker("b"),
    trigger("plain", "b", at(plain), { delivery: { deadLetterSink: at(sink) } }),
    trigger("ordered", "b", at(ordered), { delivery: { ordered: true } }),
  );
  await user.must(["pause", "broker/b"]);
  await sendMany(user, "broker/b", ids(150));
  expect(await user.must(["find", "broker/b", "--where", "id=e149"])).toContain("waiting");

  await user.must(["resume", "broker/b"]);
  await settled(user, "broker/b");

  expect(plain.ids.toSorted()).toEqual(ids(150).toSorted());
  expect(ordered.ids).toEqual(ids(150));
  expect(sink.ids).toEqual(["e1"]);
});

test("a refused consumer is named in the status, and holds up no other", async ({
  defer,
  service,
}) => {
  const { user } = await startOn(defer, account("max_consumers: 2"));
  const subscriber = await service();
  const reader = (name, path = name) =>
    subscription(name, "c", { uri: `${subscriber.url}/${path}` });
  await user.apply(channel("c"), reader("y"), reader("z"));

  await create(user, reader("a"));

  await expect
    .poll(() => user.ready("Subscription", "a"))
    .toMatchObject({
      reason: "ConsumerRefused",
      message: expect.stringContaining("maximum consumers"),
    });
  await user.apply(reader("z", "edited"));
  await user.send("channel/c", "e");
  await user.drained("channel/c");
  expect(subscriber.calls.map(({ path }) => path).toSorted()).toEqual(["/edited", "/y"]);
});

test("a full dead-letter store counts no letter, and warns also at a concurrency of 1", async ({
  defer,
  service,
}) => {
  const mesh = await startUp(defer, ["--max-dead-letters", "1"]);
  const [user, subscriber] = [new User(mesh.url), await service(() => 400)];
  await user.apply(
    channel("c"),
    subscription("s", "c", at(subscriber), { delivery: { concurrency: 1 } }),
  );

  await user.send("channel/c", ...ids(3));

  await expect.poll(() => mesh.process.stderr).toContain("1 are stored (--max-dead-letters)");
  await expect.poll(() => subscriber.ids).toEqual(ids(3));
  const metrics = await (await fetch(`${user.url}/metrics`)).text();
  expect(metrics).toMatch(/^millrace_deliveries_total\{.*outcome="dead".*\} 1$/m);
});

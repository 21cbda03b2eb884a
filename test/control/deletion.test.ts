import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { create, isReady, request } from "../harness/control.ts";
import {
  at,
  channel,
  echo,
  endpoint,
  eventHeaders,
  ids,
  Process,
  parallel,
  ref,
  replying,
  sequence,
  startNats,
  startServer,
  subscription,
  test,
  User,
} from "../harness/index.ts";

const PATIENT = { retry: 10_000, backoffDelay: "50ms", backoffMax: "50ms" };
const NOWHERE = { ref: "nowhere" };

/** Two stages in a row, as either kind of flow. */
const FLOWS = {
  Sequence: (first, second, more) => sequence("flow", [first, second], more),
  Parallel: (filter, subscriber, more) => parallel("flow", [{ filter, subscriber }], more),
};

const targetOf = (kind) => `${kind.toLowerCase()}/flow`;

/** Every stream, consumer and live key in JetStream, apart from records of deletion. */
async function inventory(nats) {
  const { streams, consumers } = await jetstreamManager(nats);
  const found = [];
  for await (const { config } of streams.list()) {
    const stream = config.name;
    found.push(stream);
    for await (const { name } of consumers.list(stream)) found.push(`${stream} > ${name}`);
    if (!stream.startsWith("KV_")) continue;

    const { state } = await streams.info(stream, { subjects_filter: ">" });
    for (const key of Object.keys(state.subjects ?? {})) {
      const { header } = await streams.getMessage(stream, { last_by_subj: key });
      if (!key.includes(".deleted.") && !header?.has("KV-Operation")) found.push(key);
    }
  }
  return found.toSorted();
}

test.for(["Sequence", "Parallel"])(
  "a deleted %s leaves nothing behind but its dead letters, and its name is free at once",
  async (kind, { user, service, nats }) => {
    const first = await service((call) => (call.id === "bad" ? 400 : echo(call)));
    const [second, sink] = [await service(), await service()];
    const flow = FLOWS[kind](at(first), at(second), { delivery: { deadLetterSink: at(sink) } });
    const target = targetOf(kind);
    const before = await inventory(nats);
    await user.apply(flow);
    await user.send(target, "good", "bad");
    await expect.poll(() => user.deadLetters()).toMatchObject([{ takenBySink: true }]);
    await user.drained(target);
    const { uid } = (await user.get(kind, "flow")).metadata;

    expect(await user.must(["delete", target])).toContain("deleted");
    await expect.poll(() => inventory(nats)).toEqual(before);
    expect(await user.deadLetters()).toMatchObject([{ event: { id: "bad" } }]);
    expect((await user.post(target, eventHeaders("late"), "{}")).status).toBe(404);

    await user.apply(flow);
    await user.send(target, "again");
    await user.drained(target);
    expect((await user.get(kind, "flow")).metadata.uid).not.toBe(uid);
    expect([second.ids, sink.ids]).toEqual([["good", "again"], ["bad"]]);
  },
);

test.for(["Sequence", "Parallel"])(
  "a %s can be deleted and made again, over and over, even before it is Ready",
  async (kind, { user, service, nats }) => {
    const [first, second] = [await service(replying), await service()];
    const flow = FLOWS[kind](at(first), at(second), { delivery: { deadLetterSink: at(second) } });
    const url = user.resourceUrl(kind, "flow");
    const before = await inventory(nats);

    for (const [round, id] of ids(10).entries()) {
      await create(user, flow);
      if (round % 2 === 1) {
        await expect.poll(async () => isReady(await user.get(kind, "flow"))).toBe(true);
        await user.send(targetOf(kind), id);
      }
      await expect.poll(async () => (await request("DELETE", url)).status).toBeLessThan(300);
      await expect.poll(() => user.get(kind, "flow")).toMatchObject({ code: 404 });
    }

    expect(second.ids).toEqual(["e1", "e3", "e5", "e7", "e9"]);
    await expect.poll(() => inventory(nats)).toEqual(before);
  },
);

test.for(["Sequence", "Parallel"])(
  "every event that a %s accepts while it is being deleted is delivered",
  async (kind, { service, defer }) => {
    const [first, second] = [await service(replying), await service(() => 503)];
    const { url: nats } = await startNats(defer);
    const [gateway, coordinator] = await Promise.all(
      ["gateway", "coordinator", "channel", "subscription"].map((name) =>
        startServer(defer, ["serve", name, "--nats", nats]),
      ),
    );
    const user = new User(gateway.url);
    const target = targetOf(kind);
    const flow = FLOWS[kind](at(first), at(second), { delivery: PATIENT });
    await user.apply(flow);
    const producer = await connect({ servers: nats });
    defer(() => producer.close());
    const accepted = [];
    async function publishUntilRefused(prefix) {
      for (let index = 0; ; index++) {
        const event = { specversion: "1.0", id: `${prefix}-${index}`, source: "test", type: "t" };
        const answer = await producer
          .request(user.subjectOf(target), JSON.stringify(event), {
            timeout: 5_000,
          })
          .catch(() => undefined);
        if (!answer?.json().seq) return;
        accepted.push(event.id);
      }
    }

    // With the coordinator frozen, the deletion is recorded while the flow is still open.
    coordinator.process.signal("SIGSTOP");
    const deletion = new Process(["delete", target, "--server", user.url]);
    defer(() => deletion.stop());
    await expect.poll(() => user.ready(kind, "flow")).toMatchObject({ reason: "Deleting" });
    const producers = Promise.all(ids(3, "p").map(publishUntilRefused));
    await expect.poll(() => accepted.length).toBeGreaterThan(10);
    coordinator.process.signal("SIGCONT");
    await producers;

    const reapplied = await user.cli(["apply", "-f", "-"], { stdin: JSON.stringify(flow) });
    expect(reapplied).toMatchObject({ code: 1, stderr: expect.stringContaining("being deleted") });
    const delivered = new Set();
    second.behaviour = ({ id }) => {
      delivered.add(id);
      return 202;
    };
    expect(await deletion.exited).toBe(0);
    expect(accepted.filter((id) => !delivered.has(id))).toEqual([]);
    expect(await user.deadLetters()).toEqual([]);
  },
);

test.for([
  ["channel/c", "Channel", "c"],
  ["subscription/s", "Subscription", "s"],
  ["sequence/flow", "Sequence", "flow"],
])(
  "%s with undelivered events says how many, and goes only with --force",
  async ([target, kind, name], { user, service }) => {
    const [first, found] = [await service(replying), await service()];
    const isFlow = kind === "Sequence";
    const entry = isFlow ? target : "channel/c";
    const manifests = isFlow
      ? [sequence("flow", [at(first), NOWHERE])]
      : [channel("c"), subscription("s", "c", NOWHERE)];
    await user.apply(...manifests, endpoint("nowhere", found));
    await request("DELETE", user.resourceUrl("Endpoint", "nowhere"));
    await user.send(entry, ...ids(3));

    // An event that is moving to the next step is in both channels for a moment.
    await expect
      .poll(async () => (await request("DELETE", user.resourceUrl(kind, name))).body)
      .toMatchObject({ code: 409, message: expect.stringContaining("3 undelivered events") });
    const refused = await user.cli(["delete", target]);
    expect(refused).toMatchObject({ code: 1, stdout: "" });
    expect(refused.stderr).toMatch(/undelivered events.*--force/);

    await user.must(["delete", target, "--force"]);
    expect(await user.get(kind, name)).toMatchObject({ code: 404 });

    await user.apply(...manifests, endpoint("nowhere", found));
    await user.send(entry, "new");
    await user.drained(entry);
    expect(found.ids).toEqual(["new"]);
  },
);

test("delete -f removes all that the files name, or nothing if one is refused", async ({
  user,
  service,
  nats,
}) => {
  const [step, subscriber] = [await service(replying), await service(() => 503)];
  const manifests = [
    endpoint("e", subscriber),
    subscription("s", "c", { ref: "e" }, { delivery: PATIENT }),
    channel("c"),
    sequence("flow", [at(step)], { reply: ref("Channel", "c") }),
  ];
  const remove = () => user.cli(["delete", "-f", "-"], { stdin: JSON.stringify(manifests) });
  const before = await inventory(nats);
  await user.apply(...manifests);
  const whole = await inventory(nats);
  await user.send("channel/c", "a");

  const refused = await remove();
  expect(refused).toMatchObject({ code: 1, stdout: "" });
  expect(refused.stderr).toContain("channel/c has 1 undelivered event;");
  expect(await inventory(nats)).toEqual(expect.arrayContaining(whole));

  subscriber.behaviour = () => 202;
  await user.drained("channel/c");
  const done = await remove();
  expect([done.code, done.stdout.match(/ deleted$/gm).length]).toEqual([0, 4]);
  await expect.poll(() => inventory(nats)).toEqual(before);

  const repeated = await remove();
  expect([repeated.code, repeated.stdout.match(/ is already gone$/gm).length]).toEqual([0, 4]);
});

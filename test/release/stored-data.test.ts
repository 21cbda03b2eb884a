import { execFile } from "node:child_process";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, describe, expect } from "vitest";
import {
  type Call,
  type Defer,
  deferring,
  Service,
  scratchFolder,
  startServer,
  startUp,
  test,
} from "../harness/index.ts";
import { ReleasedUser, startReleasedUp } from "./released.ts";
import { startRestrictedNats } from "./restricted-nats.ts";
import {
  EVENTS,
  finishEvents,
  holding,
  isRetry,
  SINK,
  storeEvents,
  TARGETS,
  UNTAKEN,
} from "./unfinished-events.ts";

const keyOf = ({ headers }: Call) => headers["idempotency-key"];

/** For each stored event and each letter that awaits its sink, the keys of the calls that it got. */
function keysOfStored(calls: Call[]) {
  const stored = [
    ...EVENTS.map(({ id, rest }) => [id, rest[0]]),
    ...UNTAKEN.map((id) => [id, SINK]),
  ];
  const keysOf = (id: string, path: string) =>
    new Set(calls.filter((call) => call.id === id && call.path === path).map(keyOf));
  return Object.fromEntries(stored.map(([id, path]) => [`${id} at ${path}`, keysOf(id, path)]));
}

function pathsById(calls: Call[]) {
  const paths = {};
  for (const { id, path } of calls) (paths[id] ??= []).push(path);
  return paths;
}

/** All that a user can see of what is stored. */
async function inventoryOf({ client }: ReleasedUser) {
  const kinds = ["channels", "subscriptions", "brokers", "triggers", "sequences", "parallels"];
  const resources = (await Promise.all(kinds.map((kind) => client.list(kind)))).flat();
  return {
    resources: resources.map(({ target, ready, paused, backlog, deadLetters, object }) => {
      const { uid, generation } = object.metadata;
      return { target, uid, generation, spec: object.spec, ready, paused, backlog, deadLetters };
    }),
    letters: (await client.deadLetters()).letters,
  };
}

async function copyOf(defer: Defer, data: string) {
  const copy = await scratchFolder(defer);
  await cp(data, copy, { recursive: true });
  return copy;
}

/** Has the release write a data folder, and then finish a copy of it to show the keys it uses. */
async function writeWithRelease(defer: Defer, signal: NodeJS.Signals) {
  const [service, data] = [await Service.start(defer), await scratchFolder(defer)];
  const { url, process } = await startReleasedUp(defer, ["--data", data]);
  const user = new ReleasedUser(url);
  await storeEvents(user, service);
  const inventory = await inventoryOf(user);
  await process.stop(signal);
  // NATS outlives a killed `up` for a moment, and holds this lock until it has gone.
  await promisify(execFile)("flock", [join(data, "lock"), "true"]);

  // The control may call before it is told to finish, and such a call must not hang.
  service.behaviour = holding(503);
  await deferring(async (deferHere) => {
    const control = await startReleasedUp(deferHere, ["--data", await copyOf(deferHere, data)]);
    await finishEvents(new ReleasedUser(control.url), service);
  });
  const keys = keysOfStored(service.calls);
  expect(Object.entries(keys).filter(([, { size }]) => size !== 1)).toEqual([]);
  return { service, data, inventory, keys };
}

describe.for([
  ["a clean stop", "SIGTERM"],
  ["kill -9", "SIGKILL"],
] as const)("what the release left after %s", ([, signal]) => {
  const cleanUps: (() => unknown)[] = [];
  let writing: ReturnType<typeof writeWithRelease> | undefined;
  const written = () =>
    (writing ??= writeWithRelease((cleanUp) => void cleanUps.push(cleanUp), signal));
  afterAll(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });

  async function expectWholeAndFinished(start: () => Promise<string>) {
    const { service, inventory, keys } = await written();
    const callsBefore = service.calls.length;
    service.behaviour = holding(503);
    const user = new ReleasedUser(await start());
    await expect.poll(() => inventoryOf(user)).toEqual(inventory);

    const heldCalls = service.calls.length;
    expect(pathsById(service.calls.slice(callsBefore).filter((call) => !isRetry(call)))).toEqual(
      {},
    );
    await finishEvents(user, service);
    const succeeded = service.calls.slice(heldCalls);

    const toSubscribers = succeeded.filter(({ path }) => path !== SINK);
    const toSink = succeeded.filter(({ path }) => path === SINK);
    expect(pathsById(toSubscribers)).toEqual(
      Object.fromEntries(EVENTS.map(({ id, rest }) => [id, rest])),
    );
    expect(toSink.map(({ id }) => id).toSorted()).toEqual(UNTAKEN);
    expect(toSubscribers.filter(({ path }) => path === "/ordered").map(({ id }) => id)).toEqual(
      EVENTS.filter(({ target }) => target === "channel/ordered").map(({ id }) => id),
    );
    expect(keysOfStored(service.calls.slice(callsBefore))).toEqual(keys);

    for (const target of TARGETS) await user.send(target, `new-${target}`);
    for (const target of TARGETS) await user.client.wait(target, "drained");
    const calls = service.calls.slice(callsBefore);
    expect(pathsById(calls)["new-sequence/edited"]).toEqual(["/edited/a", "/edited/c"]);
    // A subscriber would drop a call whose key it has seen with another event or at another step.
    const distinct = new Set(calls.map(({ id, path }) => `${id} at ${path}`));
    expect(new Set(calls.map(keyOf)).size).toBe(distinct.size);
    expect(await user.deadLetters()).toEqual([]);
    await expect.poll(() => user.must(["describe", "sequence/edited"])).not.toContain("former");
  }

  test("opens whole under up, and finishes with the release's keys", async ({ defer }) => {
    const data = await copyOf(defer, (await written()).data);

    await expectWholeAndFinished(async () => (await startUp(defer, ["--data", data])).url);
  });

  test("does so under four services with the release's NATS permissions", async ({ defer }) => {
    const nats = await startRestrictedNats(defer, await copyOf(defer, (await written()).data));
    const serve = (name: string) => startServer(defer, ["serve", name, "--nats", nats.url]);
    let servers = [];

    await expectWholeAndFinished(async () => {
      servers = await Promise.all(["gateway", "channel", "subscription", "coordinator"].map(serve));
      return servers[0].url;
    });

    for (const { process } of servers) expect(await process.stop()).toBe(0);
    const logs = [nats.log(), ...servers.map(({ process }) => process.stderr)];
    expect(logs.join("\n")).not.toMatch(/violation/i);
  });
});

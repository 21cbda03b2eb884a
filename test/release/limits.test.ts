import { expect } from "vitest";
import { startConfiguredNats } from "../harness/configured-nats.ts";
import { eventIdsOf } from "../harness/events.ts";
import {
  at,
  broker,
  channel,
  eventHeaders,
  ids,
  type Process,
  scratchFolder,
  startServer,
  subscription,
  test,
  trigger,
} from "../harness/index.ts";
import { ReleasedUser, startReleased } from "./released.ts";
import { startRestrictedNats } from "./restricted-nats.ts";

const MAX_BACKLOG = 20;
const PATIENT = { retry: 10_000, backoffDelay: "500ms", backoffMax: "500ms" };
const PINO_WARN = 40;

const statusOf = async (user: ReleasedUser, target: string, id: string) =>
  (await user.post(target, eventHeaders(id), "{}")).status;

/** Sends as a producer should, which tries again after a 429. */
async function sendPatiently(user: ReleasedUser, target: string, eventIds: string[]) {
  for (const id of eventIds) await expect.poll(() => statusOf(user, target, id)).toBe(202);
}

const warningsOf = ({ stderr }: Process) =>
  stderr
    .split("\n")
    .filter((line) => line.startsWith("{") && line.endsWith("}"))
    .map((line) => JSON.parse(line))
    .filter(({ level }) => level === PINO_WARN)
    .map(({ msg }) => msg);

test("a Channel and a Broker that are full at the upgrade stay full, lose nothing and go on", async ({
  defer,
  service,
}) => {
  const nats = await startRestrictedNats(defer, await scratchFolder(defer));
  const args = ["up", "--nats", nats.url, "--max-backlog", String(MAX_BACKLOG)];
  const receiver = await service(({ id }) => (id === "failing" ? 503 : 202));
  const delivery = PATIENT;
  const release = await startReleased(defer, args);
  const user = new ReleasedUser(release.url);
  await user.apply(
    channel("in"),
    subscription("out", "in", at(receiver), { delivery }),
    broker("events"),
    trigger("all", "events", at(receiver), { delivery }),
  );
  // A Broker has the limit twice: for its Triggers, and for events that are not yet routed.
  const stored = {
    "channel/in": ids(MAX_BACKLOG, "channel-"),
    "broker/events": ids(2 * MAX_BACKLOG, "broker-"),
  };
  const targets = Object.keys(stored);
  for (const target of targets) {
    await user.client.pause(target);
    await sendPatiently(user, target, stored[target]);
    expect(await statusOf(user, target, "refused")).toBe(429);
  }
  expect(await release.process.stop()).toBe(0);

  const upgraded = await startServer(defer, args);
  user.url = upgraded.url;

  for (const target of targets) {
    expect({ target, status: await statusOf(user, target, "refused") }).toEqual({
      target,
      status: 429,
    });
    expect(await user.backlog(target)).toBe(stored[target].length);
  }
  for (const target of targets) await user.client.resume(target);
  for (const target of targets) await user.client.wait(target, "drained");
  expect(receiver.ids.toSorted()).toEqual(Object.values(stored).flat().toSorted());

  // More than a stream can hold, so finished events must be removed: first from its front, and
  // then from behind an unfinished one. Each way needs permissions of its own.
  const later = targets.flatMap((target) =>
    ["front", "behind"].map((place) => ids(3 * MAX_BACKLOG, `${target}-${place}-`)),
  );
  await Promise.all(
    targets.map(async (target, index) => {
      await sendPatiently(user, target, [...later[2 * index], "failing", ...later[2 * index + 1]]);
      await expect.poll(() => user.backlog(target)).toBe(1);
    }),
  );
  expect(receiver.ids).toEqual(expect.arrayContaining(later.flat()));
  expect(await user.deadLetters()).toEqual([]);
  expect(await upgraded.process.stop()).toBe(0);
  expect(nats.log() + upgraded.process.stderr).not.toMatch(/violation/i);
});

test("an account with no room for another stream or consumer delivers as before, and says what is off", async ({
  defer,
  service,
}) => {
  // Two buckets, two streams of dead letters and one Channel, which has one Subscription.
  const limits = "jetstream: { max_streams: 5, max_consumers: 1 }";
  const account = `accounts { mesh: { ${limits}, users: [{ user: me, password: s3cr3t }] } }`;
  const { address } = await startConfiguredNats(defer, account);
  const args = ["up", "--nats", `me:s3cr3t@${address}`, "--max-backlog", String(MAX_BACKLOG)];
  const receiver = await service(({ id, attempt }) =>
    id === "bad" || (id === "flaky" && attempt === 1) ? 500 : 202,
  );
  const delivery = { retry: 2, backoffDelay: "10ms" };
  const release = await startReleased(defer, args);
  const user = new ReleasedUser(release.url);
  await user.apply(channel("in"), subscription("out", "in", at(receiver), { delivery }));
  await user.client.pause("channel/in");
  await user.send("channel/in", "waiting");
  expect(await release.process.stop()).toBe(0);

  const upgraded = await startServer(defer, args);
  user.url = upgraded.url;
  await user.client.wait("subscription/out", "ready");
  await user.client.resume("channel/in");
  const later = ids(3 * MAX_BACKLOG);
  await sendPatiently(user, "channel/in", ["flaky", "bad", ...later]);
  await user.client.wait("channel/in", "drained");

  expect(receiver.ids.toSorted()).toEqual(
    ["waiting", "flaky", "flaky", "bad", "bad", "bad", ...later].toSorted(),
  );
  expect(eventIdsOf(await user.deadLetters())).toEqual(["bad"]);
  await expect
    .poll(() => warningsOf(upgraded.process))
    .toEqual(
      expect.arrayContaining([
        expect.stringMatching(/finished events/i),
        expect.stringMatching(/attempts/i),
      ]),
    );
});
